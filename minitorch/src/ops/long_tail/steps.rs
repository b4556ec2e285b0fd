//! Small steps and checks that many compositions share.

use crate::dtype::{Category, category};
use crate::iterator::types::mixed_devices;
use crate::layout::Dims;
use crate::{Device, MemoryFormat, Result, Scalar, Tensor, ensure};

/// Returns the `int64` vector 0, 1, ..., `len - 1`.
pub(super) fn count_to(len: usize, device: Device) -> Result<Tensor> {
    Tensor::arange_options(0, len as i64).device(device).call()
}

/// Lays a vector along dimension `dim` of a view that has `rank` dimensions.
pub(super) fn along(vector: &Tensor, dim: usize, rank: usize) -> Result<Tensor> {
    let mut sizes = Dims::from_elem(1, rank);
    if rank > 0 {
        sizes[dim] = vector.numel();
    }
    vector.reshape(&sizes[..])
}

pub(super) fn contiguous_copy(x: &Tensor) -> Result<Tensor> {
    x.deep_clone_with(MemoryFormat::Contiguous)
}

/// Converts half precision to `float32`, and leaves any other dtype as it is.
pub(super) fn widened(x: &Tensor) -> Result<Tensor> {
    if category(x.dtype()) == Category::Float {
        return x.to_dtype(x.dtype().compute_type());
    }
    Ok(x.clone())
}

/// Reads a 0-d tensor that stands for a number.
pub(super) fn only_number(x: &Tensor) -> Result<Scalar> {
    ensure!(
        x.dim() == 0,
        Runtime,
        "got a tensor of sizes {:?}.\nExpected a number or a 0-d tensor.",
        x.sizes()
    );
    x.get(&[])
}

pub(super) fn check_same_device(a: &Tensor, b: &Tensor) -> Result<()> {
    if a.device() != b.device() {
        return Err(mixed_devices(a.device(), b.device()));
    }
    Ok(())
}

/// Checks that two operands have one device and one dtype.
pub(super) fn check_alike(a: &Tensor, b: &Tensor) -> Result<()> {
    check_same_device(a, b)?;
    ensure!(
        a.dtype() == b.dtype(),
        Runtime,
        "got both {} and {} operands.\nThis operator does not promote; convert one with `to_dtype`.",
        a.dtype(),
        b.dtype()
    );
    Ok(())
}

/// Checks that the elements can be read, because the sizes of a result depend on them.
pub(super) fn check_has_data(x: &Tensor) -> Result<()> {
    ensure!(
        x.has_data(),
        NotImplemented,
        "the result depends on the elements, and a meta or fake tensor has none.\n\
         Pass a tensor that has data."
    );
    Ok(())
}
