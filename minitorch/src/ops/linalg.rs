//! Matrix products.

use super::{Operators, aten, checks};
use crate::dispatch::Key;
use crate::dtype::{Category, Complex64, category, round_to};
use crate::layout::{Dims, broadcast_sizes};
use crate::{DType, Result, Scalar, Tensor, bail, ensure};

/// A device's part: `c = a @ b`, or `c += a @ b`, for matrices or batches of them. All three have one
/// real dtype, and `c` is contiguous.
pub type GemmKernel = fn(a_b_c: [&Tensor; 3], accumulate: bool) -> Result<()>;

/// Registers the products for a back end whose kernel takes only compute types.
pub fn register(ops: &Operators, key: Key, kernel: GemmKernel) {
    register_product(ops, key, move |a, b, start| {
        widened_product(kernel, a, b, start)
    });
}

/// Like [`register`], for a back end that chooses among its kernels.
///
/// `product(a, b, start)` returns `start + a @ b`, which it may leave in the compute type of `a`.
pub fn register_product(
    ops: &Operators,
    key: Key,
    product: impl Fn(&Tensor, &Tensor, Option<&Tensor>) -> Result<Tensor> + Copy + Send + Sync + 'static,
) {
    ops.implement(aten::mm, key, move |(a, b)| {
        check_factors(a, b, 2)?;
        product(a, b, None)?.to_dtype(a.dtype())
    });
    ops.implement(aten::bmm, key, move |(a, b)| {
        check_factors(a, b, 3)?;
        product(a, b, None)?.to_dtype(a.dtype())
    });
    ops.implement(aten::addmm, key, move |(bias, a, b, beta, alpha)| {
        check_factors(a, b, 2)?;
        checks::alike(a, bias)?;
        let bias = bias.expand([a.sizes()[0], b.sizes()[1]])?;
        // With a beta of 0 the bias is ignored, even where it is NaN.
        let start = if beta.to::<bool>() {
            Some(scaled(&bias, beta)?)
        } else {
            None
        };
        product(&scaled(a, alpha)?, b, start.as_ref())?.to_dtype(a.dtype())
    });
}

/// Multiplies by a factor that is nearly always 1. With any other, the result has the compute type.
fn scaled(x: &Tensor, factor: Scalar) -> Result<Tensor> {
    if factor.to::<Complex64>() == Complex64::ONE {
        return Ok(x.clone());
    }
    let compute = x.dtype().compute_type();
    x.to_dtype(compute)? * round_to(factor, compute)
}

pub fn register_composites(ops: &Operators) {
    ops.compose(aten::matmul, |(a, b)| {
        checks::matmul_operands(a, b)?;
        match (a.dim(), b.dim()) {
            (2, 2) => a.mm(b),
            (_, 1) => a.matmul(&b.unsqueeze(1)?)?.squeeze_dim(-1),
            (_, 2) => on_rows(a, |rows| rows.mm(b)),
            (1, _) => a.unsqueeze(0)?.matmul(b)?.squeeze_dim(-2),
            _ => broadcast_product(a, b),
        }
    });
}

/// Multiplies matrices whose leading dimensions broadcast, as one flat batch.
fn broadcast_product(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let [a_batch, b_batch] = [a, b].map(|x| &x.sizes()[..x.dim() - 2]);
    let batch = broadcast_sizes(a_batch, b_batch)?;
    let flat = |x: &Tensor| {
        let expanded = x.expand(&[&batch[..], &x.sizes()[x.dim() - 2..]].concat())?;
        expanded.flatten_with(0, -3)
    };
    let result = flat(a)?.bmm(&flat(b)?)?;
    result.view(&[&batch[..], &result.sizes()[1..]].concat())
}

/// Applies `layer`, a function of matrices, to the last dimension of `x`.
pub(crate) fn on_rows(x: &Tensor, layer: impl FnOnce(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let Some((&width, batch)) = x.sizes().split_last() else {
        bail!(
            Runtime,
            "the input is a 0-d tensor.\nExpected at least one dimension."
        );
    };
    if x.dim() == 2 {
        return layer(x);
    }
    let result = layer(&x.reshape([batch.iter().product(), width])?)?;
    result.view(&[batch, &result.sizes()[1..]].concat())
}

/// Computes `start + a @ b` in the compute type of `a`, with a kernel that takes no half precision.
pub fn widened_product(
    kernel: GemmKernel,
    a: &Tensor,
    b: &Tensor,
    start: Option<&Tensor>,
) -> Result<Tensor> {
    let compute = a.dtype().compute_type();
    if category(compute) != Category::Complex {
        return product_in(compute, kernel, a, b, start);
    }
    let c = complex_product(kernel, a, b)?;
    match start {
        Some(start) => c.add_(start),
        None => Ok(c),
    }
}

/// Computes `start + a @ b` with one call of `kernel`, on operands that are converted to `dtype`.
pub fn product_in(
    dtype: DType,
    kernel: GemmKernel,
    a: &Tensor,
    b: &Tensor,
    start: Option<&Tensor>,
) -> Result<Tensor> {
    let mut sizes = Dims::from_slice(a.sizes());
    sizes[a.dim() - 1] = b.size(-1)?;
    let c = Tensor::empty_with(&sizes[..], dtype, a.device(), None)?;
    if let Some(start) = start {
        c.copy_(start)?;
    }
    let a = a.to_dtype(dtype)?;
    let b = b.to_dtype(dtype)?;
    kernel([&a, &b, &c], start.is_some())?;
    Ok(c)
}

/// Four real products make a complex one: `(p + qi)(r + si) = (pr - qs) + (ps + qr)i`.
fn complex_product(kernel: GemmKernel, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let real = |x: &Tensor| x.view_as_real()?.select(-1, 0);
    let imag = |x: &Tensor| x.view_as_real()?.select(-1, 1);
    let p = real(a)?.contiguous()?;
    let q = imag(a)?.contiguous()?;
    let r = real(b)?.contiguous()?;
    let s = imag(b)?.contiguous()?;
    let times = |x, y| product_in(p.dtype(), kernel, x, y, None);
    let real_part = (times(&p, &r)? - times(&q, &s))?;
    let c = Tensor::empty_with(real_part.sizes(), a.dtype(), a.device(), None)?;
    real(&c)?.copy_(&real_part)?;
    imag(&c)?.copy_(&(times(&p, &s)? + times(&q, &r))?)?;
    Ok(c)
}

/// Checks two matrices or, for a `rank` of 3, two batches.
fn check_factors(a: &Tensor, b: &Tensor, rank: usize) -> Result<()> {
    let expected = if rank == 2 {
        "two matrices"
    } else {
        "two batches of as many matrices"
    };
    ensure!(
        a.dim() == rank && b.dim() == rank && a.sizes()[..rank - 2] == b.sizes()[..rank - 2],
        Runtime,
        "cannot multiply {:?} by {:?}.\n\
         Expected {expected}; `matmul` takes vectors and broadcasts batches.",
        a.sizes(),
        b.sizes()
    );
    checks::inner_sizes(a, b)?;
    checks::alike(a, b)?;
    ensure!(
        a.dtype() != DType::Bool,
        NotImplemented,
        "it is not defined for bool.\nConvert to a number with `to_dtype`."
    );
    Ok(())
}
