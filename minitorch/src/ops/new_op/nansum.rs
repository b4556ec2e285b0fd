//! A reduction.

use crate::ops::Operators;

/// Defines `aten::nansum` by other operators, which also give it its derivative.
///
/// It is `sum` with each NaN counted as 0, and a NaN's gradient is 0. No `dim`, like an empty list,
/// means all the dimensions. Complex input is refused, and so is floating-point input with a
/// `dtype` of another kind.
pub(super) fn register(ops: &Operators) {
    // exercise: new-op/nansum
    use crate::dtype::{Category, category};
    use crate::ensure;
    use crate::ops::aten;

    ops.compose(aten::nansum, |(x, dims, keepdim, dtype)| {
        let from = x.dtype();
        let to = dtype.unwrap_or(from);
        ensure!(
            category(from) != Category::Complex,
            Runtime,
            "the tensor is {from}.\nExpected a real dtype; sum `real` and `imag` apart."
        );
        ensure!(
            category(from) != Category::Float || category(to) == Category::Float,
            NotImplemented,
            "cannot sum {from} as {to}.\nExpected a floating-point `dtype`; convert the result."
        );
        let numbers = x.masked_fill(&x.isnan()?, 0)?;
        numbers.sum_dims_with(dims.unwrap_or(&[]), keepdim, dtype)
    });
    // end exercise
}
