//! Indexing along one dimension: `gather`, `scatter` and `index_select`.

use super::indices::{check_dtype, checked};
use super::kernels::write_widened;
use super::{Kernels, at_least_1d};
use crate::dispatch::Key;
use crate::iterator::check_overlap;
use crate::iterator::types::mixed_devices;
use crate::layout::{Dims, Layout, wrap_dim};
use crate::ops::{Operators, aten};
use crate::{MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators, key: Key, kernels: Kernels) {
    ops.implement(aten::gather, key, move |(x, dim, index)| {
        let dim = wrap_dim(dim, x.dim())?;
        check_devices(x, index)?;
        if index.numel() == 0 {
            return Tensor::empty_with(index.sizes(), x.dtype(), x.device(), None);
        }
        let picked = kernels.read(&at_least_1d(x)?, dim, &index_into(x, dim, index)?)?;
        if index.dim() == 0 {
            picked.squeeze_dim(0)
        } else {
            Ok(picked)
        }
    });
    ops.implement(aten::scatter_, key, move |arguments| {
        scatter(kernels, arguments, false)
    });
    ops.implement(aten::scatter_add_, key, move |arguments| {
        scatter(kernels, arguments, true)
    });
}

pub(super) fn register_composites(ops: &Operators) {
    let copy = |x: &Tensor| x.deep_clone_with(MemoryFormat::Contiguous);
    ops.compose(aten::scatter, move |(x, dim, index, src)| {
        copy(x)?.scatter_(dim, index, src)
    });
    ops.compose(aten::scatter_add, move |(x, dim, index, src)| {
        copy(x)?.scatter_add_(dim, index, src)
    });
    ops.compose(aten::index_select, |(x, dim, index)| {
        let dim = wrap_dim(dim, x.dim())?;
        check_dtype(index)?;
        ensure!(
            index.dim() <= 1 && (x.dim() > 0 || index.numel() == 1),
            Index,
            "cannot select from sizes {:?} with an index of sizes {:?}.\n\
             Expected a vector of indices; `index` takes any sizes.",
            x.sizes(),
            index.sizes()
        );
        // Every element of a slice shares its index, by strides of 0.
        let mut sizes = Dims::from_slice(x.sizes());
        let mut index_sizes = Dims::from_elem(1, x.dim());
        if x.dim() > 0 {
            sizes[dim] = index.numel();
            index_sizes[dim] = index.numel();
        }
        x.gather(dim, &index.reshape(&index_sizes[..])?.expand(&sizes[..])?)
    });
}

fn scatter(
    kernels: Kernels,
    (x, dim, index, src): (&Tensor, i64, &Tensor, &Tensor),
    accumulate: bool,
) -> Result<Tensor> {
    let dim = wrap_dim(dim, x.dim())?;
    check_devices(x, index)?;
    check_devices(x, src)?;
    check_values(x, src)?;
    check_overlap(x, &[index, src])?;
    if index.numel() == 0 {
        return Ok(x.clone());
    }
    let index = index_into(x, dim, index)?;
    let src = at_least_1d(src)?;
    ensure!(
        fits(index.sizes(), src.sizes(), None),
        Runtime,
        "the index has sizes {:?}, but `src` has {:?}.\n\
         Expected an element of `src` for each index; `expand` repeats them.",
        index.sizes(),
        src.sizes()
    );
    let used = Layout::new(index.sizes(), src.strides(), src.layout().offset())?;
    let src = src.with_layout(used)?;
    write_widened(x, accumulate, |x| {
        kernels.write(&at_least_1d(x)?, dim, (&index, &src), accumulate)
    })
}

/// Checks that `index` names elements of `x`, and returns it as the kernels take it.
fn index_into(x: &Tensor, dim: usize, index: &Tensor) -> Result<Tensor> {
    let table = at_least_1d(x)?;
    let index = at_least_1d(index)?;
    ensure!(
        fits(index.sizes(), table.sizes(), Some(dim)),
        Runtime,
        "an index of sizes {:?} does not fit sizes {:?} along dimension {dim}.\n\
         Expected as many dimensions, and no larger size in any other dimension.",
        index.sizes(),
        x.sizes()
    );
    checked(&index, 0..table.sizes()[dim] as i64)
}

fn fits(part: &[usize], whole: &[usize], except: Option<usize>) -> bool {
    part.len() == whole.len()
        && (0..part.len()).all(|dim| part[dim] <= whole[dim] || Some(dim) == except)
}

pub(super) fn check_devices(x: &Tensor, other: &Tensor) -> Result<()> {
    if x.device() == other.device() {
        Ok(())
    } else {
        Err(mixed_devices(x.device(), other.device()))
    }
}

pub(super) fn check_values(x: &Tensor, values: &Tensor) -> Result<()> {
    ensure!(
        x.dtype() == values.dtype(),
        Runtime,
        "cannot put {} values into a {} tensor.\nConvert them with `to_dtype`.",
        values.dtype(),
        x.dtype()
    );
    Ok(())
}
