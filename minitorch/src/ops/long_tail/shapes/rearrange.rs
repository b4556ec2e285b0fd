//! Shifting, turning and mirroring, and undoing a broadcast.

use crate::layout::{Dims, wrap_dim};
use crate::ops::create::to_sizes;
use crate::ops::long_tail::steps::contiguous_copy;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::roll, |(x, shifts, dims)| roll(x, shifts, dims));
    ops.compose(aten::rot90, |(x, turns, dims)| rot90(x, turns, dims));
    ops.compose(aten::fliplr, |x| mirror(x, 1));
    ops.compose(aten::flipud, |x| mirror(x, 0));
    ops.compose(aten::sum_to_size, |(x, size)| {
        sum_to_size(x, &to_sizes(size)?)
    });
}

fn roll(x: &Tensor, shifts: &[i64], dims: &[i64]) -> Result<Tensor> {
    if dims.is_empty() && shifts.len() == 1 {
        return roll(&x.flatten()?, shifts, &[0])?.view(x.sizes());
    }
    ensure!(
        !shifts.is_empty() && shifts.len() == dims.len(),
        Runtime,
        "got the shifts {shifts:?} for the dimensions {dims:?}.\n\
         Expected a shift for each dimension, or one shift and no dimension."
    );
    if x.numel() == 0 {
        return x.deep_clone();
    }
    ensure!(
        x.dim() > 0,
        Index,
        "a 0-d tensor has no dimensions {dims:?}.\nLeave `dims` out."
    );
    let mut rolled = x.clone();
    for (&shift, &dim) in shifts.iter().zip(dims) {
        let size = x.size(dim)? as i64;
        let wrapping = shift.rem_euclid(size);
        let front = rolled.narrow(dim, 0, size - wrapping)?;
        let back = rolled.narrow(dim, size - wrapping, wrapping)?;
        rolled = Tensor::cat_with(&[back, front], dim)?;
    }
    Ok(rolled)
}

fn rot90(x: &Tensor, turns: i64, dims: &[i64]) -> Result<Tensor> {
    let valid = |dim| wrap_dim(dim, x.dim()).ok();
    let plane = match *dims {
        [from, to] => valid(from).zip(valid(to)),
        _ => None,
    };
    let Some((from, to)) = plane.filter(|(from, to)| from != to) else {
        bail!(
            Runtime,
            "cannot turn sizes {:?} in the dimensions {dims:?}.\n\
             Expected two different dimensions of the tensor.",
            x.sizes()
        );
    };
    match turns.rem_euclid(4) {
        0 => contiguous_copy(x),
        1 => x.flip([to])?.transpose(from, to),
        2 => x.flip([from, to]),
        _ => x.flip([from])?.transpose(from, to),
    }
}

fn mirror(x: &Tensor, dim: usize) -> Result<Tensor> {
    ensure!(
        x.dim() > dim,
        Runtime,
        "sizes {:?} have no dimension {dim} to reverse.\nUse `flip` for any other dimension.",
        x.sizes()
    );
    x.flip([dim])
}

fn sum_to_size(x: &Tensor, sizes: &[usize]) -> Result<Tensor> {
    let mut pairs = sizes.iter().rev().zip(x.sizes().iter().rev());
    ensure!(
        sizes.len() <= x.dim() && pairs.all(|(&size, &own)| size == own || size == 1),
        Runtime,
        "cannot sum sizes {:?} down to {sizes:?}.\nExpected sizes that broadcast to the tensor's.",
        x.sizes()
    );
    if sizes.is_empty() {
        return x.sum();
    }
    let added = x.dim() - sizes.len();
    let is_summed = |&dim: &usize| dim < added || sizes[dim - added] != x.sizes()[dim];
    let dims: Dims = (0..x.dim()).filter(is_summed).collect();
    if dims.is_empty() {
        return Ok(x.clone());
    }
    x.sum_dims(&dims[..])?.view(sizes)
}
