//! Joining tensors, and cutting triangles out of them.

use super::memory_format::suggested_format;
use super::{Operators, aten, checks};
use crate::dispatch::KeySet;
use crate::dtype::promote_types;
use crate::iterator::types::mixed_devices;
use crate::layout::{Dims, wrap_dim};
use crate::{MemoryFormat, Result, Tensor, bail};

pub fn register(ops: &Operators) {
    ops.implement(aten::cat, KeySet::BACKENDS, |(tensors, dim)| {
        cat(tensors, dim)
    });
    ops.compose(aten::stack, |(tensors, dim)| {
        let [first, ..] = tensors else {
            bail!(
                Runtime,
                "there are no tensors to stack.\nPass at least one."
            )
        };
        if let Some(place) = tensors.iter().position(|x| x.sizes() != first.sizes()) {
            bail!(
                Runtime,
                "tensor 0 has sizes {:?}, but tensor {place} has {:?}.\n\
                 Expected equal sizes; `cat` joins tensors that differ in one dimension.",
                first.sizes(),
                tensors[place].sizes()
            );
        }
        let dim = wrap_dim(dim, first.dim() + 1)?;
        if dim < first.dim() {
            let mut sizes = Dims::from_slice(first.sizes());
            sizes.insert(dim, tensors.len());
            return Tensor::cat_with(tensors, dim)?.view(&sizes[..]);
        }
        let slices: Result<Vec<_>> = tensors.iter().map(|x| x.unsqueeze(dim)).collect();
        Tensor::cat_with(&slices?, dim)
    });
    ops.compose(aten::tril, |(x, diagonal)| {
        triangle(x, diagonal, |column, edge| column.le(edge))
    });
    ops.compose(aten::triu, |(x, diagonal)| {
        triangle(x, diagonal, |column, edge| column.ge(edge))
    });
}

fn cat(tensors: &[Tensor], dim: i64) -> Result<Tensor> {
    checks::joinable(tensors, dim)?;
    let first = &tensors[0];
    let mut dtype = first.dtype();
    for x in tensors {
        if x.device() != first.device() {
            return Err(mixed_devices(first.device(), x.device()));
        }
        dtype = promote_types(dtype, x.dtype());
    }
    // As in PyTorch, a tensor of sizes `[0]` is passed over, whatever the others' sizes.
    let parts = || tensors.iter().filter(|x| x.sizes() != [0]);
    let Some(model) = parts().next() else {
        return Tensor::empty_with([0], dtype, first.device(), None);
    };
    let dim = wrap_dim(dim, model.dim())?;
    let mut sizes = Dims::from_slice(model.sizes());
    sizes[dim] = parts()
        .map(|x| x.sizes()[dim])
        .fold(0, usize::saturating_add);

    let is_channels_last = |x| suggested_format(x) == MemoryFormat::ChannelsLast;
    let format = if tensors.iter().all(is_channels_last) {
        MemoryFormat::ChannelsLast
    } else {
        MemoryFormat::Contiguous
    };
    let out = Tensor::empty_with(&sizes[..], dtype, first.device(), format)?;
    let mut start = 0;
    for x in parts() {
        out.narrow(dim, start, x.sizes()[dim])?.copy_(x)?;
        start += x.sizes()[dim];
    }
    Ok(out)
}

/// Keeps the elements for which `keeps(column, column of the diagonal in that row)` holds.
fn triangle(
    x: &Tensor,
    diagonal: i64,
    keeps: fn(&Tensor, &Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    let &[.., rows, columns] = x.sizes() else {
        bail!(
            Runtime,
            "got sizes {:?}.\nExpected a matrix, or a batch of them.",
            x.sizes()
        );
    };
    if x.numel() == 0 {
        return x.deep_clone_with(MemoryFormat::Contiguous);
    }
    let count = |end: usize| {
        Tensor::arange_options(0, end as i64)
            .device(x.device())
            .call()
    };
    let diagonal = diagonal.clamp(-(rows as i64), columns as i64);
    let edge = (count(rows)?.unsqueeze(1)? + diagonal)?;
    let is_kept = keeps(&count(columns)?, &edge)?;
    x.r#where(&is_kept, false)?.contiguous()
}
