//! Reading and writing single elements.

use super::check_int64;
use crate::layout::{Dims, broadcast_sizes, wrap_dim};
use crate::ops::long_tail::steps::{check_alike, check_has_data, check_same_device};
use crate::ops::{Operators, aten};
use crate::{DType, Error, ErrorKind, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::take, |(x, index)| {
        check_int64(index, ErrorKind::Runtime)?;
        check_same_device(x, index)?;
        x.flatten()?.index(&[index.contiguous()?])
    });
    ops.compose(aten::put, |(x, index, source, accumulate)| {
        put(x, index, source, accumulate)
    });
    ops.compose(aten::take_along_dim, |(x, index, dim)| {
        check_int64(index, ErrorKind::Runtime)?;
        match dim {
            Some(dim) => take_along_dim(x, index, dim),
            None => x.flatten()?.gather(0, &index.flatten()?),
        }
    });
    ops.compose(aten::masked_scatter, |(x, mask, source)| {
        masked_scatter(x, mask, source)
    });
    ops.compose(aten::argwhere, Tensor::nonzero);
    ops.compose(aten::one_hot, |(x, classes)| one_hot(x, classes));
}

fn put(x: &Tensor, index: &Tensor, source: &Tensor, accumulate: bool) -> Result<Tensor> {
    check_int64(index, ErrorKind::Runtime)?;
    check_same_device(x, index)?;
    check_alike(x, source)?;
    ensure!(
        index.numel() == source.numel(),
        Index,
        "got {} indices and {} elements to put.\nExpected one element for each index.",
        index.numel(),
        source.numel()
    );
    let flat = x.flatten()?;
    let written = flat.index_put_with(&[index.flatten()?], &source.flatten()?, accumulate)?;
    written.view(x.sizes())
}

fn take_along_dim(x: &Tensor, index: &Tensor, dim: i64) -> Result<Tensor> {
    ensure!(
        x.dim() == index.dim(),
        Runtime,
        "got indices of sizes {:?} for sizes {:?}.\nExpected as many dimensions.",
        index.sizes(),
        x.sizes()
    );
    let dim = wrap_dim(dim, x.dim())?;
    if x.dim() == 0 {
        return x.gather(dim, index);
    }
    let expanded = |a: &Tensor, b: &Tensor| {
        let mut others = Dims::from_slice(b.sizes());
        others[dim] = 1;
        a.expand(&broadcast_sizes(a.sizes(), &others)?[..])
    };
    let from_start = (index + x.sizes()[dim] as i64)?.r#where(&index.lt(0)?, index)?;
    expanded(x, index)?.gather(dim, &expanded(&from_start, x)?)
}

fn masked_scatter(x: &Tensor, mask: &Tensor, source: &Tensor) -> Result<Tensor> {
    check_alike(x, source)?;
    ensure!(
        mask.dtype() == DType::Bool,
        Runtime,
        "the mask is {}.\nExpected bool; try `ne(0)`.",
        mask.dtype()
    );
    let sizes = broadcast_sizes(x.sizes(), mask.sizes())?;
    // The running count is 0 before the first hit, so a spare element goes in front.
    let counts = mask.expand(&sizes[..])?.flatten()?.cumsum(0)?;
    let elements = Tensor::cat(&[source.new_zeros([1])?, source.flatten()?])?;
    let picked = elements.index_select(0, &counts).map_err(|error| {
        out_of_range_means(
            error,
            format!(
                "the mask holds in more places than the {} that `source` can fill.\n\
                 Expected an element for each of them.",
                source.numel()
            ),
        )
    })?;
    picked.view(&sizes[..])?.r#where(mask, x)?.contiguous()
}

fn one_hot(x: &Tensor, classes: i64) -> Result<Tensor> {
    check_int64(x, ErrorKind::Runtime)?;
    let classes = if classes == -1 && x.numel() > 0 {
        check_has_data(x)?;
        x.max()?.item::<i64>()?.saturating_add(1).max(1)
    } else {
        classes
    };
    ensure!(
        classes > 0,
        Runtime,
        "`num_classes` is {classes}.\nExpected at least 1, or -1 for a tensor that is not empty."
    );
    let vectors = x.new_zeros(&[x.sizes(), &[classes as usize]].concat())?;
    let written = vectors.scatter_value_(-1, &x.unsqueeze(-1)?, 1);
    written.map_err(|error| {
        out_of_range_means(
            error,
            format!(
                "a class number is out of range for {classes} classes.\nExpected one from 0 to {}.",
                classes - 1
            ),
        )
    })
}

/// Rewords the error for an index that is out of range, which saves a second look at the elements.
fn out_of_range_means(error: Error, message: String) -> Error {
    if error.kind() == ErrorKind::Index {
        return Error::new(ErrorKind::Runtime, message);
    }
    error
}
