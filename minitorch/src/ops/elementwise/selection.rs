//! Operators that compute nothing new, but choose each element from among their operands.

use minitorch_kernels::work::MapOp;

use super::checks::number;
use super::{Backend, Destination};
use crate::dtype::{Category, category, checked, default_dtype};
use crate::iterator::Promotion::{Common, Fixed};
use crate::iterator::common_device;
use crate::layout::{Layout, broadcast_sizes};
use crate::ops::aten;
use crate::{DType, Result, Scalar, Tensor, ensure};

pub(super) fn register(ops: &Backend) {
    ops.implement(aten::maximum, |to, (x, y)| {
        to.map(MapOp::Maximum, Common, &[x, y])
    });
    ops.implement(aten::minimum, |to, (x, y)| {
        to.map(MapOp::Minimum, Common, &[x, y])
    });
    ops.implement(aten::clamp, |to, (x, min, max)| clamp(to, x, min, max));
    ops.implement(aten::r#where, |to, (condition, x, y)| {
        let (dtype, _) = Common.dtypes(&[x, y])?;
        check_choices([number(x)?, number(y)?], dtype)?;
        let condition = boolean(condition, "condition")?;
        to.map_exactly(MapOp::Where, Fixed(dtype), &[condition, x, y])
    });
    ops.implement(aten::masked_fill, |to, (x, mask, value)| {
        masked_fill(to, x, mask, value)
    });
}

/// Refuses a plain number, among the two choices of `where`, that the result's `dtype` cannot hold.
///
/// A choice that is a tensor is `None` here. NaN and the infinities fit every floating-point dtype.
fn check_choices(numbers: [Option<Scalar>; 2], dtype: DType) -> Result<()> {
    // exercise: pr-labs/where
    for value in numbers.into_iter().flatten() {
        checked(value, dtype)?;
    }
    Ok(())
    // end exercise
}

fn clamp(to: Destination, x: &Tensor, min: Option<Scalar>, max: Option<Scalar>) -> Result<Tensor> {
    ensure!(
        min.or(max).is_some(),
        Runtime,
        "both bounds are missing.\nGive `min`, `max` or both: `clamp_with(0, None)`."
    );
    // Like any plain number, a bound counts only if it is of a higher kind than the elements.
    let mut dtype = x.dtype();
    for bound in [min, max].into_iter().flatten() {
        if category(dtype) < category(default_dtype(bound)).min(Category::Float) {
            dtype = default_dtype(bound);
        }
    }
    // `least` and `most` are the bounds for the kernel, a missing one being infinite. A bound that
    // `dtype` cannot hold is an error, whatever the device.
    // exercise: pr-labs/clamp
    let fit = |bound: Option<Scalar>, missing: f64| match bound {
        Some(bound) => checked(bound, dtype),
        None => Ok(Scalar::Float(missing)),
    };
    let least = fit(min, f64::NEG_INFINITY)?;
    let most = fit(max, f64::INFINITY)?;
    // end exercise

    // In PyTorch a NaN bound does nothing when it is alone, and gives NaN when it is not.
    let has_nan = [least, most].iter().any(|bound| bound.to::<f64>().is_nan());
    if has_nan && min.and(max).is_some() {
        let nan = Tensor::wrapped_number(f64::NAN)?;
        return to.map_exactly(MapOp::Maximum, Fixed(dtype), &[x, &nan]);
    }
    to.map_exactly(MapOp::Clamp(least, most), Fixed(dtype), &[x])
}

fn masked_fill(to: Destination, x: &Tensor, mask: &Tensor, value: Scalar) -> Result<Tensor> {
    let value = Tensor::wrapped_number(checked(value, x.dtype())?)?;
    let inputs = [boolean(mask, "mask")?, &value, x];
    let out = match to.out {
        Some(out) => out.clone(),
        // PyTorch's result is contiguous, however the operands lie.
        None => {
            let layout = Layout::contiguous(&broadcast_sizes(x.sizes(), mask.sizes())?)?;
            Tensor::allocate(layout, x.dtype(), common_device(&inputs)?)?
        }
    };
    let to = Destination {
        out: Some(&out),
        ..to
    };
    to.map(MapOp::Where, Fixed(x.dtype()), &inputs)
}

fn boolean<'a>(mask: &'a Tensor, name: &str) -> Result<&'a Tensor> {
    let dtype = mask.dtype();
    ensure!(
        dtype == DType::Bool,
        Runtime,
        "the {name} is {dtype}.\nExpected bool; try `ne(0)`."
    );
    Ok(mask)
}
