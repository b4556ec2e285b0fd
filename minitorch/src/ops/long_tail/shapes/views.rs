//! More views, and questions about a layout.

use crate::layout::{Dims, wrap_dim};
use crate::ops::checks::distinct_dims;
use crate::ops::index::at_least_1d;
use crate::ops::long_tail::steps::check_has_data;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::alias, |x| x.expand(x.sizes()));
    ops.compose(aten::ravel, |x| x.contiguous()?.view([x.numel()]));
    ops.compose(aten::swapdims, |(x, a, b)| x.transpose(a, b));
    ops.compose(aten::moveaxis, |(x, from, to)| move_dims(x, &[from], &[to]));
    ops.compose(aten::moveaxis_several, |(x, from, to)| {
        move_dims(x, from, to)
    });
    ops.compose(aten::movedim_several, |(x, from, to)| {
        move_dims(x, from, to)
    });
    ops.compose(aten::adjoint, |x| x.matrix_transpose()?.conj());
    ops.compose(aten::batch_adjoint, Tensor::adjoint);
    ops.compose(aten::matrix_adjoint, |x| {
        ensure!(
            x.dim() <= 2,
            Runtime,
            "got sizes {:?}.\nExpected one matrix; `mH` takes a batch.",
            x.sizes()
        );
        x.adjoint()
    });

    ops.compose(aten::atleast_1d, at_least_1d);
    ops.compose(aten::atleast_2d, at_least_2d);
    ops.compose(aten::atleast_3d, at_least_3d);
    ops.compose(aten::atleast_1d_each, |all| each(all, at_least_1d));
    ops.compose(aten::atleast_2d_each, |all| each(all, at_least_2d));
    ops.compose(aten::atleast_3d_each, |all| each(all, at_least_3d));

    ops.compose(aten::sym_size, |(x, dim)| entry(x.sizes(), dim));
    ops.compose(aten::sym_stride, |(x, dim)| entry(x.strides(), dim));
    ops.compose(aten::sym_numel, |x| Ok(x.numel() as i64));
    ops.compose(aten::sym_storage_offset, |x| Ok(x.layout().offset() as i64));
    ops.compose(aten::sym_is_contiguous, |(x, format)| {
        Ok(x.layout().is_contiguous_in(format))
    });
    ops.compose(aten::local_scalar_dense, |x| {
        check_has_data(x)?;
        ensure!(
            x.numel() > 0,
            Runtime,
            "a tensor of sizes {:?} is empty.\nExpected one element.",
            x.sizes()
        );
        x.get(&vec![0; x.dim()])
    });
}

pub(super) fn each(
    tensors: &[Tensor],
    change: fn(&Tensor) -> Result<Tensor>,
) -> Result<Vec<Tensor>> {
    tensors.iter().map(change).collect()
}

pub(super) fn at_least_2d(x: &Tensor) -> Result<Tensor> {
    if x.dim() < 2 {
        return at_least_1d(x)?.unsqueeze(0);
    }
    Ok(x.clone())
}

pub(super) fn at_least_3d(x: &Tensor) -> Result<Tensor> {
    if x.dim() < 3 {
        return at_least_2d(x)?.unsqueeze(2);
    }
    Ok(x.clone())
}

fn move_dims(x: &Tensor, source: &[i64], destination: &[i64]) -> Result<Tensor> {
    ensure!(
        source.len() == destination.len(),
        Runtime,
        "cannot move the dimensions {source:?} to {destination:?}.\n\
         Expected one destination for each source."
    );
    let source = distinct_dims(source, x.dim())?;
    let destination = distinct_dims(destination, x.dim())?;
    let mut staying = (0..x.dim()).filter(|dim| !source.contains(dim));
    let mut order = Dims::new();
    for place in 0..x.dim() {
        match destination.iter().position(|&dim| dim == place) {
            Some(pair) => order.push(source[pair]),
            None => order.extend(staying.next()),
        }
    }
    x.permute(&order[..])
}

/// Returns the size or the stride of one dimension.
fn entry(numbers: &[usize], dim: i64) -> Result<i64> {
    ensure!(
        !numbers.is_empty(),
        Index,
        "a 0-d tensor has no dimension {dim}.\nExpected at least one dimension."
    );
    Ok(numbers[wrap_dim(dim, numbers.len())?] as i64)
}
