//! A reduction.

use crate::Result;
use crate::library::Overload;

/// Defines `nansum` by other operators, which also give it its derivative.
///
/// It is `sum` with each NaN counted as 0, and a NaN's gradient is 0. No `dim`, like an empty list,
/// means all the dimensions. Complex input is refused, and so is floating-point input with a
/// `dtype` of another kind.
pub(super) fn register(nansum: &Overload) -> Result<()> {
    // exercise: new-op/nansum
    use crate::dispatch::KeySet;
    use crate::dtype::{Category, category};
    use crate::{DType, Tensor, ensure};

    nansum.register(KeySet::COMPOSITE, |call| {
        let (x, dims): (&Tensor, Option<&[i64]>) = (call.arg(0)?, call.arg(1)?);
        let (keepdim, dtype): (bool, Option<DType>) = (call.arg(2)?, call.arg(3)?);
        let (from, to) = (x.dtype(), dtype.unwrap_or(x.dtype()));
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
        Ok(smallvec::smallvec![numbers.sum_dims_with(
            dims.unwrap_or(&[]),
            keepdim,
            dtype
        )?])
    })
    // end exercise
}
