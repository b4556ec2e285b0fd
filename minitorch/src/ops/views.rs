//! Operators that give the same storage another layout. One kernel serves every device.

use super::create::to_sizes;
use super::pieces::size_to_cut;
use super::{IntList, Operators, aten};
use crate::dispatch::KeySet;
use crate::layout::{Dims, Layout, wrap_dim};
use crate::{DType, Result, Tensor, bail, ensure};

pub fn register(ops: &Operators) {
    register_layout_kernels(ops);
    let all = KeySet::BACKENDS;
    ops.implement(aten::view, all, |(x, size)| view(x, size));
    ops.implement(aten::expand, all, |(x, size)| expand(x, size));
    ops.implement(aten::diagonal, all, |(x, offset, dim1, dim2)| {
        x.with_layout(x.layout().diagonal(offset, dim1, dim2)?)
    });
    ops.implement(aten::as_strided, all, |(x, size, stride, offset)| {
        let offset = match offset {
            Some(offset) => to_sizes(&[offset])?[0],
            None => x.layout().offset(),
        };
        x.with_layout(Layout::new(&to_sizes(size)?, &to_sizes(stride)?, offset)?)
    });
    ops.implement(aten::view_as_real, all, view_as_real);
    ops.implement(aten::view_as_complex, all, view_as_complex);
    ops.implement(aten::detach, all, |x| x.with_layout(x.layout().clone()));

    ops.compose(aten::reshape, |(x, shape)| {
        match x.layout().view(shape)? {
            Some(_) => x.view(shape),
            None => x.contiguous()?.view(shape),
        }
    });
    ops.compose(aten::flatten, |(x, start, end)| flatten(x, start, end));
    ops.compose(aten::squeeze, |x| {
        x.squeeze_dims(&(0..x.dim()).collect::<Vec<_>>())
    });
    ops.compose(aten::squeeze_dims, |(x, dims)| squeeze(x, dims));
    ops.compose(aten::narrow, |(x, dim, start, length)| {
        narrow(x, dim, start, length)
    });
    ops.compose(aten::t, |x| {
        ensure!(
            x.dim() <= 2,
            Runtime,
            "got sizes {:?}.\nExpected at most 2 dimensions; `transpose` takes any two.",
            x.sizes()
        );
        x.transpose(0, -1)
    });
    super::pieces::register(ops);
    super::unfold::register(ops);
}

/// Gives six operators a kernel for every backend, but not for `Autograd`.
///
/// Each kernel returns `x.with_layout(..)` of what the [`Layout`] method of the same name gives.
/// For `slice`, a missing `start` or `end` means the start or the end of the dimension.
/// `Layout::slice` takes plain integers, and clamps a bound that is past the end.
///
/// | Operator | Its kernel's argument |
/// |---|---|
/// | `aten::transpose` | `(x, dim0, dim1)` |
/// | `aten::permute` | `(x, dims)` |
/// | `aten::squeeze_dim`, by `Layout::squeeze` | `(x, dim)` |
/// | `aten::unsqueeze` | `(x, dim)` |
/// | `aten::select` | `(x, dim, index)` |
/// | `aten::slice` | `(x, dim, start, end, step)`, where `start` and `end` are `Option<i64>` |
fn register_layout_kernels(ops: &Operators) {
    // exercise: dispatcher/view-kernels
    let all = KeySet::BACKENDS;
    ops.implement(aten::transpose, all, |(x, dim0, dim1)| {
        x.with_layout(x.layout().transpose(dim0, dim1)?)
    });
    ops.implement(aten::permute, all, |(x, dims)| {
        x.with_layout(x.layout().permute(dims)?)
    });
    ops.implement(aten::squeeze_dim, all, |(x, dim)| {
        x.with_layout(x.layout().squeeze(dim)?)
    });
    ops.implement(aten::unsqueeze, all, |(x, dim)| {
        x.with_layout(x.layout().unsqueeze(dim)?)
    });
    ops.implement(aten::select, all, |(x, dim, index)| {
        x.with_layout(x.layout().select(dim, index)?)
    });
    ops.implement(aten::slice, all, |(x, dim, start, end, step)| {
        let start = start.unwrap_or(0);
        let end = end.unwrap_or(i64::MAX);
        x.with_layout(x.layout().slice(dim, start, end, step)?)
    });
    // end exercise
}

fn view(x: &Tensor, size: &[i64]) -> Result<Tensor> {
    match x.layout().view(size)? {
        Some(layout) => x.with_layout(layout),
        None => bail!(
            Runtime,
            "no strides can show sizes {:?} with strides {:?} as {size:?}.\n\
             Use `reshape`, which copies when it has to.",
            x.sizes(),
            x.strides()
        ),
    }
}

fn view_as_real(x: &Tensor) -> Result<Tensor> {
    x.check_resolved()?;
    let part = match x.dtype() {
        DType::C64 => DType::F32,
        DType::C128 => DType::F64,
        real => bail!(Runtime, "the tensor is {real}.\nExpected a complex dtype."),
    };
    let mut sizes = Dims::from_slice(x.sizes());
    sizes.push(2);
    let mut strides: Dims = x.strides().iter().map(|stride| 2 * stride).collect();
    strides.push(1);
    let layout = Layout::new(&sizes, &strides, 2 * x.layout().offset())?;
    Tensor::from_storage(x.storage().clone(), layout, part)
}

fn view_as_complex(x: &Tensor) -> Result<Tensor> {
    x.check_resolved()?;
    let whole = match x.dtype() {
        DType::F32 => DType::C64,
        DType::F64 => DType::C128,
        DType::F16 => bail!(
            NotImplemented,
            "there is no complex32.\nExpected float32 or float64."
        ),
        other => bail!(
            Runtime,
            "the tensor is {other}.\nExpected float32 or float64."
        ),
    };
    let offset = x.layout().offset();
    match (x.sizes(), x.strides()) {
        ([sizes @ .., 2], [strides @ .., 1])
            if strides.iter().chain([&offset]).all(|n| n % 2 == 0) =>
        {
            let strides: Dims = strides.iter().map(|stride| stride / 2).collect();
            let layout = Layout::new(sizes, &strides, offset / 2)?;
            Tensor::from_storage(x.storage().clone(), layout, whole)
        }
        (sizes, strides) => bail!(
            Runtime,
            "sizes {sizes:?} with strides {strides:?} and offset {offset} are not pairs.\n\
             Expected a last size of 2 with stride 1, and even numbers elsewhere; try `contiguous`."
        ),
    }
}

fn expand(x: &Tensor, asked: &[i64]) -> Result<Tensor> {
    let mut size = asked.to_ints();
    for (size, &own) in size.iter_mut().rev().zip(x.sizes().iter().rev()) {
        if *size == -1 {
            *size = own as i64;
        }
    }
    ensure!(
        size.iter().all(|&size| size >= 0),
        Runtime,
        "cannot expand {:?} to {asked:?}.\n\
         Expected no negative size, but for -1 in a dimension that the tensor has.",
        x.sizes()
    );
    x.with_layout(x.layout().expand(&to_sizes(&size)?)?)
}

fn squeeze(x: &Tensor, dims: &[i64]) -> Result<Tensor> {
    let mut sorted = Dims::new();
    for &dim in dims {
        sorted.push(wrap_dim(dim, x.dim())?);
    }
    sorted.sort_unstable();
    ensure!(
        sorted.windows(2).all(|pair| pair[0] != pair[1]),
        Runtime,
        "{dims:?} names a dimension twice.\nExpected each at most once."
    );
    if sorted.is_empty() {
        // As ever, the result is a view and not the tensor itself.
        return x.expand(x.sizes());
    }
    let mut squeezed = x.clone();
    for &dim in sorted.iter().rev() {
        squeezed = squeezed.squeeze_dim(dim)?;
    }
    Ok(squeezed)
}

/// The composite kernel of `flatten`: merges the dimensions from `start` to `end`, both included.
///
/// A 0-d tensor becomes one of sizes `[1]`. Otherwise, if `start` and `end` are one dimension, the
/// result is another handle to `x` itself. Every other result comes from the operator `reshape`.
/// By the time that your code runs, `start` and `end` are `usize`s, and `start <= end`.
fn flatten(x: &Tensor, start: i64, end: i64) -> Result<Tensor> {
    let start = wrap_dim(start, x.dim())?;
    let end = wrap_dim(end, x.dim())?;
    ensure!(
        start <= end,
        Runtime,
        "start_dim {start} comes after end_dim {end}.\nExpected the earlier dimension first."
    );
    // exercise: dispatcher/flatten
    if x.dim() == 0 {
        return x.reshape([1]);
    }
    if start == end {
        return Ok(x.clone());
    }
    let sizes = x.sizes();
    let merged = sizes[start..=end].iter().product();
    x.reshape(&[&sizes[..start], &[merged], &sizes[end + 1..]].concat())
    // end exercise
}

fn narrow(x: &Tensor, dim: i64, start: i64, length: i64) -> Result<Tensor> {
    let size = size_to_cut(x, dim)? as i64;
    ensure!(
        (-size..=size).contains(&start),
        Index,
        "start {start} is out of range.\nExpected one from {} to {size}.",
        -size
    );
    let start = if start < 0 { start + size } else { start };
    ensure!(
        (0..=size - start).contains(&length),
        Runtime,
        "cannot take {length} elements from {start} on, in a dimension of size {size}.\n\
         Expected a length from 0 to {}.",
        size - start
    );
    x.slice(dim, start, start + length)
}
