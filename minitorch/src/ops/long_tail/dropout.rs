//! The relatives of `dropout`. On the CPU a seed drops the elements that PyTorch drops.

use super::activations::{SELU_ALPHA, SELU_SCALE};
use super::floats::in_float;
use crate::dtype::{Category, category};
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::dropout_, |(x, p, train)| {
        let dropped = x.dropout(p, train)?;
        if dropped.is(x) {
            return Ok(dropped);
        }
        x.copy_(&dropped)
    });
    ops.compose(aten::native_dropout, |(x, p, train)| {
        check_probability(p)?;
        if train == Some(false) {
            let all = x.ones_like_options().dtype(DType::Bool).call()?;
            return Ok((x.deep_clone()?, all));
        }
        check_scalable(x)?;
        let is_kept = kept_elements(x, p)?;
        Ok((rescale(x, &is_kept, p)?, is_kept))
    });
    ops.compose(aten::native_dropout_backward, |(grad, mask, scale)| {
        (grad * mask)? * scale
    });
    ops.compose(aten::feature_dropout, |(x, p, train)| {
        dropout(x, p, train, kept_channels, rescale)
    });
    ops.compose(aten::alpha_dropout, |(x, p, train)| {
        dropout(x, p, train, kept_elements, saturate)
    });
    ops.compose(aten::feature_alpha_dropout, |(x, p, train)| {
        dropout(x, p, train, kept_channels, saturate)
    });
}

/// `choose` draws a mask of what is kept, and `apply` computes the result from that mask.
fn dropout(
    x: &Tensor,
    p: f64,
    train: bool,
    choose: fn(&Tensor, f64) -> Result<Tensor>,
    apply: fn(&Tensor, &Tensor, f64) -> Result<Tensor>,
) -> Result<Tensor> {
    check_probability(p)?;
    if !train || p == 0.0 || x.numel() == 0 {
        return Ok(x.clone());
    }
    if p == 1.0 {
        return x * false;
    }
    check_scalable(x)?;
    apply(x, &choose(x, p)?, p)
}

fn kept_elements(x: &Tensor, p: f64) -> Result<Tensor> {
    let mask = x.empty_like_options().dtype(DType::Bool).call()?;
    mask.bernoulli_with_(1.0 - p)
}

fn kept_channels(x: &Tensor, p: f64) -> Result<Tensor> {
    ensure!(
        x.dim() >= 2,
        Runtime,
        "the input has sizes {:?}.\nExpected [n, c, ...].",
        x.sizes()
    );
    let mut sizes = x.sizes()[..2].to_vec();
    sizes.resize(x.dim(), 1);
    Tensor::empty_with(&sizes, DType::Bool, x.device(), None)?.bernoulli_with_(1.0 - p)
}

/// Zeroes the dropped elements, and scales up the others so that the mean stays.
fn rescale(x: &Tensor, is_kept: &Tensor, p: f64) -> Result<Tensor> {
    let scale = if p == 1.0 { 0.0 } else { 1.0 / (1.0 - p) };
    in_float([x], |[x]| (x * is_kept)? * scale)
}

/// Sets the dropped elements to the lowest value of `selu`, and then restores a mean of 0 and a
/// variance of 1.
fn saturate(x: &Tensor, is_kept: &Tensor, p: f64) -> Result<Tensor> {
    let lowest = -SELU_ALPHA * SELU_SCALE;
    let mean = p * lowest;
    let variance = (1.0 - p) * (1.0 + p * lowest * lowest);
    in_float([x], |[x]| {
        (x.r#where(is_kept, lowest)? - mean)? / variance.sqrt()
    })
}

fn check_probability(p: f64) -> Result<()> {
    ensure!(
        (0.0..=1.0).contains(&p),
        Runtime,
        "p is {p}.\nExpected a probability from 0 to 1."
    );
    Ok(())
}

fn check_scalable(x: &Tensor) -> Result<()> {
    ensure!(
        category(x.dtype()) == Category::Float,
        Runtime,
        "cannot scale {} elements.\nExpected a floating-point dtype.",
        x.dtype()
    );
    Ok(())
}
