//! Reductions: from any dimensions of any layout to the one form that the kernels take.

use minitorch_kernels::work::ReduceOp;

use super::{Operators, aten, checks};
use crate::dispatch::Key;
use crate::dtype::{Category, category};
use crate::layout::{Dims, Layout};
use crate::{DType, Result, Tensor, ensure};

/// A device's part: reduce the middle of `input`, whose memory is a dense `[outer, len, inner]`.
pub type ReduceKernel = fn(ReduceOp, [usize; 3], input: &Tensor, out: &Tensor) -> Result<()>;

/// Registers the reductions for a back end whose kernel takes only compute types.
pub fn register(ops: &Operators, key: Key, kernel: ReduceKernel) {
    register_for_any_dtype(ops, key, move |op, sizes, input, out| {
        // A conversion keeps the order of a dense tensor's elements in memory.
        let input = input.to_dtype(input.dtype().compute_type())?;
        kernel(op, sizes, &input, out)
    });
}

/// Like [`register`], for a kernel that takes its input as it is stored, and widens it itself.
pub fn register_for_any_dtype(
    ops: &Operators,
    key: Key,
    kernel: impl Fn(ReduceOp, [usize; 3], &Tensor, &Tensor) -> Result<()> + Copy + Send + Sync + 'static,
) {
    ops.implement(aten::sum_dims, key, move |(x, dims, keepdim, dtype)| {
        let (dims, dtype) = (chosen_dims(dims, x.dim())?, sum_dtype(x, dtype));
        let sum = |x: Tensor| reduce(kernel, ReduceOp::Sum, &x, &dims, keepdim);
        match category(dtype) {
            Category::Complex => sum(x.to_dtype(dtype)?.view_as_real()?)?.view_as_complex(),
            // The sum is taken in this dtype anyway.
            _ if dtype == x.dtype().compute_type() => sum(x.clone()),
            _ => sum(x.to_dtype(dtype)?)?.to_dtype(dtype),
        }
    });
    ops.implement(aten::prod_dim, key, move |(x, dim, keepdim, dtype)| {
        let (dims, dtype) = (chosen_dims(&[dim], x.dim())?, sum_dtype(x, dtype));
        ensure!(
            category(dtype) != Category::Complex,
            NotImplemented,
            "it is not implemented for {dtype}.\nMultiply the slices with `mul`."
        );
        reduce(kernel, ReduceOp::Prod, &x.to_dtype(dtype)?, &dims, keepdim)?.to_dtype(dtype)
    });

    let extreme = move |op: ReduceOp, x: &Tensor, dims: &[i64], keepdim| {
        check_ordered(x)?;
        ensure!(
            !op.finds_position() || x.dtype() != DType::Bool,
            Runtime,
            "it is not defined for bool.\nConvert to uint8 with `to_dtype`."
        );
        ensure!(
            op.finds_position() || !dims.is_empty() || x.numel() > 0,
            Runtime,
            "sizes {:?} have no element to choose.\nName the dimensions to reduce.",
            x.sizes()
        );
        let found = reduce(kernel, op, x, &chosen_dims(dims, x.dim())?, keepdim)?;
        if op.finds_position() {
            Ok(found)
        } else {
            found.to_dtype(x.dtype())
        }
    };
    ops.implement(aten::amax, key, move |(x, dims, keep)| {
        extreme(ReduceOp::Max, x, dims, keep)
    });
    ops.implement(aten::amin, key, move |(x, dims, keep)| {
        extreme(ReduceOp::Min, x, dims, keep)
    });
    ops.implement(aten::argmax, key, move |(x, dim, keep)| {
        extreme(ReduceOp::ArgMax, x, dim.as_slice(), keep)
    });
    ops.implement(aten::argmin, key, move |(x, dim, keep)| {
        extreme(ReduceOp::ArgMin, x, dim.as_slice(), keep)
    });
}

pub fn register_composites(ops: &Operators) {
    ops.compose(aten::sum, |(x, dtype)| x.sum_dims_with((), false, dtype));
    ops.compose(aten::mean, |(x, dtype)| x.mean_dims_with((), false, dtype));
    ops.compose(aten::mean_dims, |(x, dims, keepdim, dtype)| {
        let dtype = dtype.unwrap_or(x.dtype());
        ensure!(
            category(dtype) >= Category::Float,
            Runtime,
            "the mean of {dtype} numbers is no {dtype}.\nPass a floating-point `dtype`."
        );
        super::mean::mean(x, dims, keepdim, reduced_count(x, dims)?, dtype)
    });
}

/// Returns the dtype of a sum or a product: the one asked for, or else `int64` for any integers.
pub(super) fn sum_dtype(x: &Tensor, asked: Option<DType>) -> DType {
    asked.unwrap_or(if category(x.dtype()) < Category::Float {
        DType::I64
    } else {
        x.dtype()
    })
}

pub(super) fn check_ordered(x: &Tensor) -> Result<()> {
    ensure!(
        category(x.dtype()) != Category::Complex,
        Runtime,
        "{} numbers have no order.\nCompare their `abs` or their `real` parts.",
        x.dtype()
    );
    Ok(())
}

/// Resolves the dimensions to reduce, in rising order. None at all means every one.
pub(crate) fn chosen_dims(dims: &[i64], rank: usize) -> Result<Dims> {
    let chosen = checks::distinct_dims(dims, rank)?;
    Ok((0..rank)
        .filter(|dim| dims.is_empty() || chosen.contains(dim))
        .collect())
}

/// Returns how many elements go into each result.
pub(crate) fn reduced_count(x: &Tensor, dims: &[i64]) -> Result<usize> {
    Ok(chosen_dims(dims, x.dim())?
        .iter()
        .map(|&dim| x.sizes()[dim])
        .product())
}

/// Reduces in the compute type of `x`, and leaves the result in it.
fn reduce(
    kernel: impl Fn(ReduceOp, [usize; 3], &Tensor, &Tensor) -> Result<()>,
    op: ReduceOp,
    x: &Tensor,
    reduced: &[usize],
    keepdim: bool,
) -> Result<Tensor> {
    let kept: Dims = (0..x.dim()).filter(|dim| !reduced.contains(dim)).collect();
    let count = |dims: &[usize]| dims.iter().map(|&dim| x.sizes()[dim]).product::<usize>();
    ensure!(
        op.has_identity() || count(reduced) > 0,
        Index,
        "sizes {:?} have no element to choose along dimensions {reduced:?}.\n\
         Expected a size of at least 1 in each of them.",
        x.sizes()
    );

    let compute = x.dtype().compute_type();
    let (input, split) = match split_in_memory(x.layout(), reduced, &kept, op) {
        Some(split) => (x.clone(), split),
        None => (
            x.permute(&[&kept[..], reduced].concat())?.contiguous()?,
            kept.len(),
        ),
    };
    let size = |dim| {
        if reduced.contains(&dim) {
            keepdim.then_some(1)
        } else {
            Some(x.sizes()[dim])
        }
    };
    let sizes: Dims = (0..x.dim()).filter_map(size).collect();
    let dtype = if op.finds_position() {
        DType::I64
    } else {
        compute
    };
    let out = Tensor::allocate(Layout::contiguous(&sizes)?, dtype, x.device())?;
    kernel(
        op,
        [count(&kept[..split]), count(reduced), count(&kept[split..])],
        &input,
        &out,
    )?;
    Ok(out)
}

/// Finds whether memory already holds some kept dimensions, then the reduced ones, then the other
/// kept ones, so that no copy is needed. Returns how many kept dimensions come first.
fn split_in_memory(
    layout: &Layout,
    reduced: &[usize],
    kept: &[usize],
    op: ReduceOp,
) -> Option<usize> {
    let mut middle = Dims::from_slice(reduced);
    // Only a position depends on the order in which the elements are visited.
    if !op.finds_position() {
        middle.sort_by_key(|&dim| std::cmp::Reverse(layout.strides()[dim]));
    }
    (0..=kept.len()).rev().find(|&split| {
        let order: Dims = kept[..split]
            .iter()
            .chain(&middle)
            .chain(&kept[split..])
            .copied()
            .collect();
        layout.reordered(&order).is_contiguous()
    })
}
