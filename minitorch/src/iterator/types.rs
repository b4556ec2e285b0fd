//! The dtype and the device on which operands meet.

use crate::dtype::{Category, category, default_dtype, promote_types};
use crate::{DType, Device, Error, ErrorKind, Result, Tensor};

/// Returns the dtype of an elementwise result, as `torch.result_type` does. `None` is for no tensors.
///
/// Operands fall into three tiers: tensors with dimensions, then 0-d tensors, then
/// [wrapped numbers](Tensor::is_wrapped_number). Within a tier, [`promote_types`] combines what
/// `promotion_dtype` gives for each. Then `overrule` settles the lowest tier against the middle
/// one, and the outcome against the highest. An empty tier has no say.
pub fn result_type(tensors: &[&Tensor]) -> Option<DType> {
    // exercise: tensor-iterator/result-type
    let mut tiers: [Option<DType>; 3] = [None; 3];
    for tensor in tensors {
        let tier = if tensor.is_wrapped_number() {
            2
        } else if tensor.dim() == 0 {
            1
        } else {
            0
        };
        let dtype = promotion_dtype(tensor);
        tiers[tier] = match tiers[tier] {
            Some(so_far) => Some(promote_types(so_far, dtype)),
            None => Some(dtype),
        };
    }
    let lowest_first = tiers.into_iter().flatten().rev();
    lowest_first.reduce(|lower, higher| overrule(higher, lower))
    // end exercise
}

/// Returns the dtype that `tensor` counts as in promotion. A wrapped float is stored as `float64`
/// but counts as `float32`, and a wrapped complex number counts as `complex64`.
fn promotion_dtype(tensor: &Tensor) -> DType {
    match tensor.dtype() {
        DType::F64 if tensor.is_wrapped_number() => default_dtype(0.0.into()),
        DType::C128 if tensor.is_wrapped_number() => DType::C64,
        dtype => dtype,
    }
}

/// Returns the dtype in which two tiers of [`result_type`] meet: PyTorch's `combine_categories`.
///
/// It is the higher tier's dtype, unless the lower tier's is of a higher [`category`]: then it is
/// that one. There is one exception. A complex lower tier makes a floating-point higher tier complex
/// but cannot widen it, so the answer is the narrowest complex dtype that holds the higher tier's.
pub fn overrule(higher_tier: DType, lower_tier: DType) -> DType {
    // exercise: tensor-iterator/overrule
    match (category(higher_tier), category(lower_tier)) {
        (Category::Float, Category::Complex) => promote_types(higher_tier, DType::C64),
        (higher, lower) if lower > higher => lower_tier,
        _ => higher_tier,
    }
    // end exercise
}

/// Returns the one device that `tensors` are on.
///
/// A 0-d tensor on the CPU is just a number, and goes with any device. If there is nothing else,
/// the answer is the CPU. Two others on different devices are the error `mixed_devices(a, b)`.
pub fn common_device(tensors: &[&Tensor]) -> Result<Device> {
    // exercise: tensor-iterator/device
    let mut common = None;
    for tensor in tensors {
        let is_number = tensor.dim() == 0 && tensor.device() == Device::Cpu;
        if is_number {
            continue;
        }
        let first = *common.get_or_insert(tensor.device());
        if tensor.device() != first {
            return Err(mixed_devices(first, tensor.device()));
        }
    }
    Ok(common.unwrap_or(Device::Cpu))
    // end exercise
}

pub(crate) fn mixed_devices(a: Device, b: Device) -> Error {
    let message = format!(
        "the tensors are on both {a} and {b}.\nExpected one device. Move one with `to_device`."
    );
    Error::new(ErrorKind::Runtime, message)
}
