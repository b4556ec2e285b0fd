//! Random numbers that are functions of uniform or normal ones, and so are drawn on any device.
//!
//! Each takes the same random bits as PyTorch's CPU kernel does, and in the same order.

use std::f64::consts::PI;

use smallvec::smallvec;

use super::floats::require;
use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::layout::broadcast_sizes;
use crate::ops::layers::operands::check_floating;
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    register_continuous(ops);
    register_discrete(ops);
}

fn register_continuous(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::exponential_, all, |(x, rate)| {
        check_continuous(x)?;
        check_positive("lambd", rate)?;
        let log_survival = uniform_like(x, DType::F64)?.neg_()?.log1p_()?;
        x.copy_(&log_survival.mul_(-1.0 / rate)?)
    });
    ops.implement(aten::cauchy_, all, |(x, median, sigma)| {
        check_continuous(x)?;
        check_positive("sigma", sigma)?;
        let angles = uniform_like(x, DType::F64)?.sub_(0.5)?.mul_(PI)?;
        x.copy_(&angles.tan_()?.mul_(sigma)?.add_(median)?)
    });
    ops.implement(aten::log_normal_, all, |(x, mean, std)| {
        check_positive("std", std)?;
        check_floating(x.dtype())?;
        // PyTorch makes these one at a time, as `normal_` does only for a tensor with gaps.
        let pairs = Tensor::empty_with([x.numel(), 2], DType::F64, x.device(), None)?;
        let logarithms = pairs.select(1, 0)?.normal_with_(mean, std)?;
        fill_in_memory_order(x, &logarithms.exp()?)
    });
    ops.implement(aten::normal_of_means, all, |(mean, std)| {
        contiguous_like(mean)?.normal_with_(0.0, std)?.add_(mean)
    });
    ops.implement(aten::normal_of_deviations, all, |(mean, std)| {
        scaled_normal(contiguous_like(std)?, std)?.add_(mean)
    });
    ops.implement(aten::normal_of_tensors, all, |(mean, std)| {
        let sizes = broadcast_sizes(mean.sizes(), std.sizes())?;
        scaled_normal(mean.new_empty(&sizes[..])?, std)?.add_(mean)
    });
}

fn register_discrete(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::geometric_, all, |(x, p)| {
        ensure!(
            p > 0.0 && p < 1.0,
            Runtime,
            "p is {p}.\nExpected a probability above 0 and below 1."
        );
        ensure!(
            matches!(category(x.dtype()), Category::Integer | Category::Float),
            NotImplemented,
            "cannot count trials in {}.\nExpected an integer or floating-point dtype.",
            x.dtype()
        );
        let trials = uniform_like(x, DType::F64)?.log_()?.div_((-p).ln_1p())?;
        x.copy_(&trials.ceil_()?)
    });
    ops.implement(aten::bernoulli_, all, |(x, p)| {
        ensure!(
            (0.0..=1.0).contains(&p),
            Runtime,
            "p is {p}.\nExpected a probability from 0 to 1."
        );
        x.copy_(&uniform_like(x, DType::F64)?.lt(p)?)
    });
    ops.implement(aten::bernoulli_tensor_, all, |(x, p)| {
        check_floating(p.dtype())?;
        let is_probability = p.ge(0)?.logical_and(&p.le(1)?)?;
        require(
            &is_probability,
            "a probability is below 0, above 1 or NaN.\nTo draw from logits, pass their `sigmoid`.",
        )?;
        let draws = uniform_like(x, p.dtype().compute_type())?;
        x.copy_(&draws.lt(p.to_device(x.device())?.expand(x.sizes())?)?)
    });
    ops.implement(aten::bernoulli, all, |p| {
        contiguous_like(p)?.bernoulli_tensor_(p)
    });
    // Its `out` may have any dtype, since each holds 0 and 1.
    let bernoulli_out = aten::bernoulli::OUT.expect("the table gives `bernoulli` an `out` variant");
    ops.register(bernoulli_out, all, |call| {
        let p: &Tensor = call.arg(0)?;
        let out: &Tensor = call.arg(1)?;
        out.check_fits(p.sizes(), out.dtype(), p.device())?;
        Ok(smallvec![out.bernoulli_tensor_(p)?])
    });
    ops.implement(aten::bernoulli_like, all, |(x, p)| {
        contiguous_like(x)?.bernoulli_with_(p)
    });
    ops.implement(aten::multinomial, all, |(weights, count, replacement)| {
        check_weights(weights, count, replacement)?;
        if replacement && count > 1 {
            with_replacement(weights, count)
        } else {
            without_replacement(weights, count)
        }
    });
}

fn check_continuous(x: &Tensor) -> Result<()> {
    ensure!(
        category(x.dtype()) == Category::Float,
        Runtime,
        "cannot draw {} numbers.\nExpected a floating-point dtype.",
        x.dtype()
    );
    Ok(())
}

fn check_positive(name: &str, value: f64) -> Result<()> {
    ensure!(
        value > 0.0,
        Runtime,
        "{name} is {value}.\nExpected a number above 0."
    );
    Ok(())
}

fn uniform_like(x: &Tensor, dtype: DType) -> Result<Tensor> {
    x.empty_like_options().dtype(dtype).call()?.uniform_()
}

fn contiguous_like(x: &Tensor) -> Result<Tensor> {
    x.empty_like_with(None, None, MemoryFormat::Contiguous)
}

/// Copies a vector of `numbers` to the elements of `x`, in the order in which those lie in memory.
pub(super) fn fill_in_memory_order(x: &Tensor, numbers: &Tensor) -> Result<Tensor> {
    let dense = x.empty_like()?;
    dense.as_strided([x.numel()], [1])?.copy_(numbers)?;
    x.copy_(&dense)
}

fn scaled_normal(out: Tensor, std: &Tensor) -> Result<Tensor> {
    ensure!(
        category(std.dtype()) != Category::Complex,
        Runtime,
        "`std` is {}.\nExpected a real dtype.",
        std.dtype()
    );
    require(
        &std.ge(0)?,
        "an element of `std` is negative or NaN.\nExpected 0 or more.",
    )?;
    out.normal_()?.mul_(std)
}

fn check_weights(weights: &Tensor, count: i64, replacement: bool) -> Result<()> {
    ensure!(
        matches!(weights.dim(), 1 | 2) && category(weights.dtype()) == Category::Float,
        Runtime,
        "the weights are {} of sizes {:?}.\nExpected a floating-point vector or matrix.",
        weights.dtype(),
        weights.sizes()
    );
    let categories = weights.size(-1)?;
    ensure!(
        count > 0 && categories > 0 && (replacement || count as usize <= categories),
        Runtime,
        "cannot draw {count} of {categories} categories.\n\
         Expected at least 1 and, without `replacement`, no more than there are."
    );
    // Both are NaN if any weight is.
    let least = weights.amin([-1])?;
    let most = weights.amax([-1])?;
    let is_sound = least.ge(0)?.logical_and(&most.gt(0)?)?;
    require(
        &is_sound.logical_and(&most.isfinite()?)?,
        "a weight is negative, infinite or NaN, or a row has only zeros.\n\
         Expected weights such as the result of `softmax`.",
    )
}

/// Each category waits for an exponential time, at the rate of its weight, and the first ones win.
fn without_replacement(weights: &Tensor, count: i64) -> Result<Tensor> {
    let wide = weights.to_dtype(weights.dtype().compute_type())?;
    let speeds = (&wide / wide.empty_like()?.exponential_())?;
    if count == 1 {
        return speeds.argmax_with(-1, true);
    }
    Ok(speeds.topk(count)?.1)
}

/// Finds where each uniform number falls among the running sums of the weights.
fn with_replacement(weights: &Tensor, count: i64) -> Result<Tensor> {
    let last = weights.size(-1)? as i64 - 1;
    let sums = weights.cumsum_with(-1, DType::F64)?;
    let mut sizes = weights.sizes().to_vec();
    sizes[weights.dim() - 1] = count as usize;
    let fractions = Tensor::rand_with(&sizes, DType::F64, weights.device())?;
    let targets = (fractions * sums.narrow(-1, last, 1))?;

    let passed = targets.searchsorted_options(&sums).right(true).call()?;
    passed.clamp_max(last)
}
