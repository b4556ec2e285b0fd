//! Matrix products.

use std::sync::OnceLock;

use super::{Operators, aten, checks};
use crate::dispatch::Key;
use crate::dtype::{Category, Complex64, category, round_to};
use crate::layout::{Dims, broadcast_sizes};
use crate::storage::is_fake_mode;
use crate::{DType, Device, Result, Scalar, Tensor, bail, ensure};

/// A device's part: `c = a @ b`, or `c += a @ b`, for matrices or batches of them. They are of a
/// real compute type, and `c` is contiguous.
pub type GemmKernel = fn(a_b_c: [&Tensor; 3], accumulate: bool) -> Result<()>;

/// Finds the kernel, if there is one, with which a device multiplies a dtype without widening it.
pub(crate) static NARROW_KERNEL: OnceLock<fn(Device, DType) -> Option<GemmKernel>> =
    OnceLock::new();

pub fn register(ops: &Operators, key: Key, kernel: GemmKernel) {
    ops.implement(aten::mm, key, move |(a, b)| {
        check_factors(a, b, 2)?;
        product(kernel, a, b, None)?.to_dtype(a.dtype())
    });
    ops.implement(aten::bmm, key, move |(a, b)| {
        check_factors(a, b, 3)?;
        product(kernel, a, b, None)?.to_dtype(a.dtype())
    });
    ops.implement(aten::addmm, key, move |(bias, a, b, beta, alpha)| {
        check_factors(a, b, 2)?;
        checks::alike(a, bias)?;
        let compute = a.dtype().compute_type();
        let scaled = |x: &Tensor, factor: Scalar| match factor.to() {
            Complex64::ONE => Ok(x.clone()),
            _ => x.to_dtype(compute)?.mul(round_to(factor, compute)),
        };
        let bias = bias.expand([a.sizes()[0], b.sizes()[1]])?;
        // With a beta of 0 the bias is ignored, even where it is NaN.
        let start = beta.to::<bool>().then(|| scaled(&bias, beta)).transpose()?;
        product(kernel, &scaled(a, alpha)?, b, start.as_ref())?.to_dtype(a.dtype())
    });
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

/// Computes `start + a @ b` in the compute type of `a`. It leaves the result in that, unless a
/// kernel for halves has rounded it already.
fn product(kernel: GemmKernel, a: &Tensor, b: &Tensor, start: Option<&Tensor>) -> Result<Tensor> {
    let (dtype, wide) = (a.dtype(), a.dtype().compute_type());
    let is_narrow =
        dtype != wide && !is_fake_mode() && start.is_none_or(|start| start.dtype() == dtype);
    let narrow = NARROW_KERNEL
        .get()
        .filter(|_| is_narrow)
        .and_then(|find| find(a.device(), dtype));
    let (kernel, compute) = narrow.map_or((kernel, wide), |kernel| (kernel, dtype));
    if category(compute) == Category::Complex {
        let c = complex_product(kernel, a, b)?;
        return start.map_or(Ok(c.clone()), |start| c.add_(start));
    }
    let mut sizes = Dims::from_slice(a.sizes());
    sizes[a.dim() - 1] = b.size(-1)?;
    let c = Tensor::empty_with(&sizes[..], compute, a.device(), None)?;
    if let Some(start) = start {
        c.copy_(start)?;
    }
    kernel(
        [&a.to_dtype(compute)?, &b.to_dtype(compute)?, &c],
        start.is_some(),
    )?;
    Ok(c)
}

/// Four real products make a complex one: `(p + qi)(r + si) = (pr - qs) + (ps + qr)i`.
fn complex_product(kernel: GemmKernel, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let part = |x: &Tensor, which: i64| x.view_as_real()?.select(-1, which);
    let dense = |x: &Tensor, which| part(x, which)?.contiguous();
    let (p, q, r, s) = (dense(a, 0)?, dense(a, 1)?, dense(b, 0)?, dense(b, 1)?);
    let times = |x, y| product(kernel, x, y, None);
    let real = times(&p, &r)?.sub(times(&q, &s)?)?;
    let c = Tensor::empty_with(real.sizes(), a.dtype(), a.device(), None)?;
    part(&c, 0)?.copy_(&real)?;
    part(&c, 1)?.copy_(&times(&p, &s)?.add(times(&q, &r)?)?)?;
    Ok(c)
}

/// Checks two matrices or, for a `rank` of 3, two batches.
fn check_factors(a: &Tensor, b: &Tensor, rank: usize) -> Result<()> {
    ensure!(
        a.dim() == rank && b.dim() == rank && a.sizes()[..rank - 2] == b.sizes()[..rank - 2],
        Runtime,
        "cannot multiply {:?} by {:?}.\n\
         Expected {}; `matmul` takes vectors and broadcasts batches.",
        a.sizes(),
        b.sizes(),
        if rank == 2 {
            "two matrices"
        } else {
            "two batches of as many matrices"
        }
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
