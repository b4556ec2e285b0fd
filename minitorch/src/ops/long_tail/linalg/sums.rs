//! The relatives of `addmm`, which compute `beta * input + alpha * product`.

use crate::dtype::{Category, Complex64, category, checked, default_dtype};
use crate::iterator::result_type;
use crate::ops::checks::{alike, inner_sizes};
use crate::ops::long_tail::steps::widened;
use crate::ops::{Operators, aten};
use crate::{Result, Scalar, Tensor, ensure};

/// The input, the two factors, `beta` and `alpha`.
type Arguments<'a> = (&'a Tensor, &'a Tensor, &'a Tensor, Scalar, Scalar);

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::baddbmm, baddbmm);
    ops.compose(aten::addbmm, addbmm);
    ops.compose(aten::addmv, addmv);
    ops.compose(aten::addr, addr);
}

fn scaled(x: Tensor, factor: Scalar) -> Result<Tensor> {
    if factor.to::<Complex64>() == Complex64::ONE {
        return Ok(x);
    }
    &x * checked(factor, x.dtype())?
}

fn weighted_sum(input: &Tensor, product: Tensor, beta: Scalar, alpha: Scalar) -> Result<Tensor> {
    let input = input.to_dtype(product.dtype())?.expand(product.sizes())?;
    let product = scaled(product, alpha)?;
    if beta.to::<bool>() {
        return product + scaled(input, beta);
    }
    if input.would_be_recorded() {
        // The input has no effect, but it still gets a gradient of zeros.
        return product.r#where(&Tensor::full_with((), true, None, input.device())?, input);
    }
    Ok(product)
}

fn baddbmm((input, a, b, beta, alpha): Arguments) -> Result<Tensor> {
    alike(a, b)?;
    alike(a, input)?;
    let product = widened(a)?.bmm(&widened(b)?)?;
    weighted_sum(input, product, beta, alpha)?.to_dtype(input.dtype())
}

/// The sum over the batch becomes part of the inner dimension of one product.
fn addbmm((input, a, b, beta, alpha): Arguments) -> Result<Tensor> {
    ensure!(
        a.dim() == 3 && b.dim() == 3 && a.sizes()[0] == b.sizes()[0],
        Runtime,
        "cannot multiply {:?} by {:?}.\nExpected two batches of as many matrices.",
        a.sizes(),
        b.sizes()
    );
    inner_sizes(a, b)?;
    let side_by_side = a.transpose(0, 1)?.flatten_with(1, 2)?;
    input.addmm_with(&side_by_side, &b.flatten_with(0, 1)?, beta, alpha)
}

fn addmv((input, matrix, vector, beta, alpha): Arguments) -> Result<Tensor> {
    alike(matrix, vector)?;
    alike(matrix, input)?;
    let product = widened(matrix)?.mv(&widened(vector)?)?;
    weighted_sum(input, product, beta, alpha)?.to_dtype(input.dtype())
}

/// Unlike the others, it promotes its operands.
fn addr((input, a, b, beta, alpha): Arguments) -> Result<Tensor> {
    let dtype = result_type(&[input, a, b]).expect("there are operands");
    for factor in [beta, alpha] {
        let fits = match category(default_dtype(factor)) {
            Category::Bool => category(dtype) == Category::Bool,
            Category::Integer => true,
            kind => kind <= category(dtype),
        };
        ensure!(
            fits,
            Runtime,
            "a {dtype} result cannot be scaled by {factor}.\nExpected a factor of the same kind."
        );
    }
    let product = widened(&a.to_dtype(dtype)?)?.outer(&b.to_dtype(dtype)?)?;
    weighted_sum(input, product, beta, alpha)?.to_dtype(dtype)
}
