//! More views, and `repeat`.

use crate::dispatch::KeySet;
use crate::layout::{Dims, Layout, broadcast_sizes, wrap_dim};
use crate::ops::{Operators, aten};
use crate::{DType, Error, ErrorKind, MemoryFormat, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::view_as, |(x, other)| x.view(other.sizes()));
    ops.compose(aten::reshape_as, |(x, other)| x.reshape(other.sizes()));
    ops.compose(aten::expand_as, |(x, other)| x.expand(other.sizes()));
    ops.compose(aten::type_as, |(x, other)| {
        x.to_device(other.device())?.to_dtype(other.dtype())
    });

    ops.compose(aten::broadcast_to, |(x, size)| x.expand(size));
    ops.compose(aten::broadcast_tensors, broadcast_tensors);
    ops.compose(aten::unflatten, |(x, dim, sizes)| unflatten(x, dim, sizes));
    ops.compose(aten::swapaxes, |(x, a, b)| x.transpose(a, b));
    ops.compose(aten::matrix_transpose, matrix_transpose);
    ops.compose(aten::reverse_dims, |x| {
        let reversed: Dims = (0..x.dim()).rev().collect();
        x.permute(&reversed[..])
    });
    ops.compose(aten::split_sizes, |(x, sizes, dim)| {
        x.split_with_sizes_with(sizes, dim)
    });
    ops.implement(aten::view_dtype, KeySet::BACKENDS, |(x, dtype)| {
        view_dtype(x, dtype)
    });
    ops.implement(aten::repeat, KeySet::BACKENDS, |(x, repeats)| {
        repeat(x, repeats)
    });
}

fn broadcast_tensors(tensors: &[Tensor]) -> Result<Vec<Tensor>> {
    let mut sizes = Dims::new();
    for x in tensors {
        sizes = broadcast_sizes(&sizes, x.sizes())?;
    }
    let mut results = Vec::new();
    for x in tensors {
        if x.sizes() == &sizes[..] {
            results.push(x.clone());
        } else {
            results.push(x.expand(&sizes[..])?);
        }
    }
    Ok(results)
}

fn unflatten(x: &Tensor, dim: i64, sizes: &[i64]) -> Result<Tensor> {
    let dim = wrap_dim(dim, x.dim())?;
    ensure!(
        x.dim() > 0 && !sizes.is_empty(),
        Runtime,
        "cannot split a dimension of {:?} into {sizes:?}.\n\
         Expected a tensor with at least one dimension, and at least one new size.",
        x.sizes()
    );
    // The -1 is resolved within this dimension, since a size of 0 elsewhere would leave it open.
    let whole = Layout::contiguous(&[x.sizes()[dim]])?;
    let parts = whole
        .view(sizes)?
        .expect("a contiguous layout has any view");
    let before = &x.sizes()[..dim];
    let after = &x.sizes()[dim + 1..];
    x.view(&[before, parts.sizes(), after].concat())
}

fn matrix_transpose(x: &Tensor) -> Result<Tensor> {
    match x.dim() {
        0 => Ok(x.clone()),
        1 => bail!(
            Runtime,
            "got a vector of sizes {:?}.\nExpected a matrix, or a batch of them.",
            x.sizes()
        ),
        _ => x.transpose(-2, -1),
    }
}

/// Returns a view that reads the bytes of `x` as elements of `dtype`, by [`Tensor::from_storage`].
///
/// If the two dtypes have the same [size](DType::size), the layout stays as it is. Otherwise the last
/// dimension must exist and have the stride 1, which it keeps. Its size, the other strides and the
/// offset must each span as many bytes as before. If that cannot be, the error is [`cannot_view`].
fn view_dtype(x: &Tensor, dtype: DType) -> Result<Tensor> {
    x.check_resolved()?;
    // exercise: casting/bit-cast
    let old_size = x.dtype().size();
    let new_size = dtype.size();
    if old_size == new_size {
        return Tensor::from_storage(x.storage().clone(), x.layout().clone(), dtype);
    }
    if x.strides().last() != Some(&1) {
        return Err(cannot_view(x, dtype));
    }
    // Turns a count of old elements into a count of new ones, if that is a whole number.
    let convert = |count: usize| match count.checked_mul(old_size) {
        Some(bytes) if bytes % new_size == 0 => Ok(bytes / new_size),
        _ => Err(cannot_view(x, dtype)),
    };
    let offset = convert(x.layout().offset())?;
    let last = x.dim() - 1;
    let mut sizes = Dims::from_slice(x.sizes());
    sizes[last] = convert(sizes[last])?;
    let mut strides = Dims::from_slice(x.strides());
    for stride in &mut strides[..last] {
        *stride = convert(*stride)?;
    }
    let layout = Layout::new(&sizes, &strides, offset)?;
    Tensor::from_storage(x.storage().clone(), layout, dtype)
    // end exercise
}

fn cannot_view(x: &Tensor, dtype: DType) -> Error {
    let message = format!(
        "cannot read {} elements of sizes {:?} and strides {:?} as {dtype}.\n\
         Expected contiguous rows that start and end at multiples of {} bytes.",
        x.dtype(),
        x.sizes(),
        x.strides(),
        dtype.size()
    );
    Error::new(ErrorKind::Runtime, message)
}

/// Returns a new contiguous tensor that holds `x` `repeats[d]` times along each dimension `d`.
///
/// If there are more counts than dimensions, `x` counts as having dimensions of size 1 in front. A
/// count may be 0. The result never shares memory with `x`, even if every count is 1.
fn repeat(x: &Tensor, repeats: &[i64]) -> Result<Tensor> {
    ensure!(
        repeats.len() >= x.dim() && repeats.iter().all(|&count| count >= 0),
        Runtime,
        "got the counts {repeats:?} for sizes {:?}.\n\
         Expected a count of at least 0 for each dimension.",
        x.sizes()
    );
    // exercise: new-op/repeat
    let mut padded = vec![1; repeats.len() - x.dim()];
    padded.extend(x.sizes());

    let mut one_tile = Dims::new();
    let mut all_tiles = Dims::new();
    let mut merged = Dims::new();
    for (&count, size) in repeats.iter().zip(padded) {
        let count = count as usize;
        one_tile.extend([1, size]);
        all_tiles.extend([count, size]);
        merged.push(count.saturating_mul(size));
    }
    let tiles = x.view(&one_tile[..])?.expand(&all_tiles[..])?;
    let copy = tiles.deep_clone_with(MemoryFormat::Contiguous)?;
    copy.view(&merged[..])
    // end exercise
}
