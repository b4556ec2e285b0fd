//! What *functionalization* puts in place of a view, and of a write through a view.

use super::views::each;
use crate::ops::long_tail::steps::contiguous_copy as copy;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    register_reads(ops);
    ops.compose(aten::overwritten, |(x, src, _non_blocking)| {
        x.deep_clone()?.copy_(src)
    });
    ops.compose(aten::select_scatter, |(x, src, dim, index)| {
        with_part(x, src, |x| x.select(dim, index))
    });
    ops.compose(aten::slice_scatter, |(x, src, dim, start, end, step)| {
        with_part(x, src, |x| x.slice_with(dim, start, end, step))
    });
    ops.compose(aten::diagonal_scatter, |(x, src, offset, dim1, dim2)| {
        with_part(x, src, |x| x.diagonal_with(offset, dim1, dim2))
    });
}

fn register_reads(ops: &Operators) {
    ops.compose(aten::alias_copy, copy);
    ops.compose(aten::as_strided_copy, |(x, size, stride, offset)| {
        copy(&x.as_strided_with(size, stride, offset)?)
    });
    ops.compose(aten::diagonal_copy, |(x, offset, dim1, dim2)| {
        copy(&x.diagonal_with(offset, dim1, dim2)?)
    });
    ops.compose(aten::expand_copy, |(x, size)| copy(&x.expand(size)?));
    ops.compose(aten::narrow_copy, |(x, dim, start, length)| {
        copy(&x.narrow(dim, start, length)?)
    });
    ops.compose(aten::permute_copy, |(x, dims)| copy(&x.permute(dims)?));
    ops.compose(aten::squeeze_copy, |x| copy(&x.squeeze()?));
    ops.compose(aten::squeeze_dim_copy, |(x, dim)| {
        copy(&x.squeeze_dim(dim)?)
    });
    ops.compose(aten::squeeze_dims_copy, |(x, dims)| {
        copy(&x.squeeze_dims(dims)?)
    });
    ops.compose(aten::t_copy, |x| copy(&x.t()?));
    ops.compose(aten::transpose_copy, |(x, a, b)| copy(&x.transpose(a, b)?));
    ops.compose(aten::unfold_copy, |(x, dim, size, step)| {
        copy(&x.unfold(dim, size, step)?)
    });
    ops.compose(aten::unsqueeze_copy, |(x, dim)| copy(&x.unsqueeze(dim)?));
    ops.compose(aten::view_copy, |(x, size)| copy(&x.reshape(size)?));
    ops.compose(aten::view_dtype_copy, |(x, dtype)| {
        copy(&x.view_dtype(dtype)?)
    });
    ops.compose(aten::split_with_sizes_copy, |(x, sizes, dim)| {
        each(&x.split_with_sizes_with(sizes, dim)?, copy)
    });
    ops.compose(aten::unbind_copy, |(x, dim)| {
        each(&x.unbind_with(dim)?, copy)
    });
}

/// Returns a copy of `x` in which the view that `pick` takes holds `src`.
fn with_part(x: &Tensor, src: &Tensor, pick: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let whole = x.deep_clone()?;
    let part = pick(&whole)?;
    ensure!(
        part.sizes() == src.sizes(),
        Runtime,
        "`src` has sizes {:?}, but the part to overwrite has {:?}.\n\
         Expected equal sizes; `src` does not broadcast.",
        src.sizes(),
        part.sizes()
    );
    part.copy_(src)?;
    Ok(whole)
}
