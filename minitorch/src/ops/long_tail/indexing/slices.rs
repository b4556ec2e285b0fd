//! Writing to the slices that a vector of indices names.

use super::check_int64;
use crate::dtype::{Complex64, checked};
use crate::layout::{Dims, wrap_dim};
use crate::ops::index::at_least_1d;
use crate::ops::long_tail::steps::{along, check_alike, contiguous_copy};
use crate::ops::{Operators, aten};
use crate::{DType, Error, ErrorKind, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::index_add_, |(x, dim, index, source, alpha)| {
        let index = index_for_each_element(x, dim, index, source)?;
        if alpha.to::<Complex64>() == Complex64::ONE {
            return x.scatter_add_(dim, &index, source);
        }
        x.scatter_add_(dim, &index, &(source * checked(alpha, x.dtype())?)?)
    });
    ops.compose(aten::index_add, |(x, dim, index, source, alpha)| {
        contiguous_copy(x)?.index_add_with_(dim, index, source, alpha)
    });
    ops.compose(aten::index_copy_, |(x, dim, index, source)| {
        check_int64(index, ErrorKind::Runtime)?;
        let source = at_least_1d(source)?;
        let index = index_for_each_element(&at_least_1d(x)?, dim, index, &source)?;
        x.scatter_(dim, &index, &source)
    });
    ops.compose(aten::index_copy, |(x, dim, index, source)| {
        contiguous_copy(x)?.index_copy_(dim, index, source)
    });
    // Through a mask, a slice that is named twice gives `value` its gradient only once.
    ops.compose(aten::index_fill, |(x, dim, index, value)| {
        x.masked_fill(&mask_of_slices(x, dim, index)?, value)
    });
    ops.compose(aten::index_fill_tensor, |(x, dim, index, value)| {
        x.masked_fill_tensor(&mask_of_slices(x, dim, index)?, value)
    });
    ops.compose(aten::index_reduce, |args| {
        let (x, dim, index, source, reduce, include_self) = args;
        ensure!(
            reduce != "sum",
            Runtime,
            "`reduce` is \"sum\".\nUse `index_add`."
        );
        let index = index_for_each_element(x, dim, index, source)?;
        x.scatter_reduce_with(dim, &index, source, reduce, include_self)
    });
}

fn check_vector(index: &Tensor, kind: ErrorKind) -> Result<()> {
    if index.dim() <= 1 {
        return Ok(());
    }
    let message = format!(
        "the index has sizes {:?}.\nExpected a vector; `scatter` takes an index for each element.",
        index.sizes()
    );
    Err(Error::new(kind, message))
}

/// Checks that `source` has one slice of `x` for each index, and expands `index` to its sizes.
fn index_for_each_element(x: &Tensor, dim: i64, index: &Tensor, source: &Tensor) -> Result<Tensor> {
    let dim = wrap_dim(dim, x.dim())?;
    check_vector(index, ErrorKind::Index)?;
    check_alike(x, source)?;
    let mut expected = Dims::from_slice(x.sizes());
    if x.dim() > 0 {
        expected[dim] = index.numel();
    }
    ensure!(
        source.sizes() == &expected[..] && (x.dim() > 0 || index.numel() == 1),
        Runtime,
        "`source` has sizes {:?}, for {} indices along dimension {dim} of {:?}.\n\
         Expected one slice for each index: {expected:?}.",
        source.sizes(),
        index.numel(),
        x.sizes()
    );
    along(index, dim, x.dim())?.expand(source.sizes())
}

/// Returns a mask that broadcasts to `x`, and holds in the slices that `index` names.
fn mask_of_slices(x: &Tensor, dim: i64, index: &Tensor) -> Result<Tensor> {
    check_int64(index, ErrorKind::Index)?;
    check_vector(index, ErrorKind::Runtime)?;
    let mask = Tensor::zeros_with([x.size(dim)?], DType::Bool, x.device())?;
    mask.index_put_(&[index.flatten()?], &mask.new_ones(())?)?;
    along(&mask, wrap_dim(dim, x.dim())?, x.dim())
}
