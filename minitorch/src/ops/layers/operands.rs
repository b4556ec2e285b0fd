//! What the layers share: checking their operands, and converting them and their results.

use crate::dtype::{Category, category};
use crate::layout::Layout;
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

pub(crate) fn check_floating(dtype: DType) -> Result<()> {
    ensure!(
        category(dtype) == Category::Float,
        NotImplemented,
        "it is not defined for {dtype}.\nExpected a floating-point dtype; see `to_dtype`."
    );
    Ok(())
}

/// Checks that the argument called `name` has the dtype and device of the input `x`.
pub(crate) fn check_matches(name: &str, argument: &Tensor, x: &Tensor) -> Result<()> {
    let (dtype, device) = (argument.dtype(), argument.device());
    ensure!(
        (dtype, device) == (x.dtype(), x.device()),
        Runtime,
        "the {name} is {dtype} on {device}, but the input is {} on {}.\n\
         Convert one with `to_dtype` or `to_device`.",
        x.dtype(),
        x.device()
    );
    Ok(())
}

pub(crate) fn check_sizes(name: &str, argument: &Tensor, sizes: &[usize]) -> Result<()> {
    ensure!(
        argument.sizes() == sizes,
        Runtime,
        "`{name}` has sizes {:?}.\nExpected {sizes:?}.",
        argument.sizes()
    );
    Ok(())
}

/// Converts half precision to `float32`, and leaves any other dtype as it is.
pub(crate) fn widened(x: &Tensor) -> Result<Tensor> {
    x.to_dtype(x.dtype().compute_type())
}

/// Gives a result its final dtype and strides, with one copy at most.
pub(crate) fn finished(result: Tensor, dtype: DType, format: MemoryFormat) -> Result<Tensor> {
    if result.dtype() == dtype && *result.layout() == Layout::in_format(result.sizes(), format)? {
        return Ok(result);
    }
    result
        .to_copy_options()
        .dtype(dtype)
        .memory_format(format)
        .call()
}
