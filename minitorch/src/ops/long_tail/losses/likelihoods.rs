//! Losses that are minus the logarithm of the probability of the target.

use std::f64::consts::TAU;

use super::{MEAN, loss, reduce};
use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::ops::layers::classes::count_classes;
use crate::ops::layers::operands::{check_floating, check_matches, check_sizes};
use crate::ops::long_tail::floats::require;
use crate::ops::long_tail::steps::{check_same_device, widened};
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::nll_loss_nd, |args| nll_loss(args));
    ops.compose(aten::nll_loss, |args| {
        ensure!(
            matches!(args.0.dim(), 1 | 2),
            Runtime,
            "the input has sizes {:?}.\nExpected [c] or [n, c]; `nll_loss_nd` takes more.",
            args.0.sizes()
        );
        nll_loss(args)
    });
    ops.compose(aten::kl_div, |(x, target, reduction, log_target)| {
        check_float("input", x)?;
        check_float("target", target)?;
        loss([x, target], reduction, |[x, target]| {
            if log_target {
                return target.exp()? * (target - x);
            }
            target.xlogy(target)? - target * x
        })
    });
    ops.compose(aten::poisson_nll_loss, |args| poisson_nll_loss(args));
    register_binary(ops);
}

fn register_binary(ops: &Operators) {
    ops.compose(aten::binary_cross_entropy, |args| {
        let (x, target, weight, reduction) = args;
        check_floating(x.dtype())?;
        check_matches("target", target, x)?;
        check_sizes("target", target, x.sizes())?;
        loss([x, target], reduction, |[x, target]| {
            weighted(x._binary_cross_entropy(target)?, weight)
        })
    });
    ops.implement(aten::_binary_cross_entropy, KeySet::BACKENDS, |args| {
        let (x, target) = args;
        let lowest = x.minimum(target)?;
        let highest = x.maximum(target)?;
        require(
            &lowest.ge(0)?.logical_and(&highest.le(1)?)?,
            "an input or a target is below 0, above 1 or NaN.\n\
             Expected probabilities. For scores, use `binary_cross_entropy_with_logits`.",
        )?;
        let log_yes = x.log()?.clamp_min(-100)?;
        let log_no = x.neg()?.log1p_()?.clamp_min(-100)?;
        (target - 1)? * log_no - (target * log_yes)?
    });
    ops.compose(aten::binary_cross_entropy_with_logits, |args| {
        let (x, target, weight, pos_weight, reduction) = args;
        check_float("target", target)?;
        let result = loss([x, target], reduction, |[x, target]| {
            let mut log_yes = x.log_sigmoid()?;
            if let Some(pos_weight) = pos_weight {
                let factor = (((widened(pos_weight)? - 1)? * target)? + 1)?;
                log_yes = weighted(log_yes, Some(&factor))?;
            }
            // The logarithm of `1 - sigmoid(x)` is `log_sigmoid(x) - x`.
            weighted(((1 - target) * x - log_yes)?, weight)
        })?;
        result.to_dtype(target.dtype())
    });
}

/// Multiplies by a weight, which may broadcast but may not change the sizes or the dtype.
fn weighted(losses: Tensor, weight: Option<&Tensor>) -> Result<Tensor> {
    match weight {
        Some(weight) => &losses * weight.to_dtype(losses.dtype())?.expand_as(&losses),
        None => Ok(losses),
    }
}

fn check_float(name: &str, x: &Tensor) -> Result<()> {
    ensure!(
        category(x.dtype()) == Category::Float,
        Runtime,
        "the {name} is {}.\nExpected a floating-point dtype; see `to_dtype`.",
        x.dtype()
    );
    Ok(())
}

fn nll_loss(args: <aten::nll_loss as Signature>::Args<'_>) -> Result<Tensor> {
    let (x, target, weight, reduction, ignored) = args;
    let (class_dim, sizes) = check_classes(x, target)?;
    let class_count = x.sizes()[class_dim];
    let classes = target.to_dtype(DType::I64)?.reshape(&sizes)?;
    count_classes(&classes, class_count, ignored)?;
    let is_counted = classes.ne(ignored)?;
    let classes = classes.r#where(&is_counted, 0)?;

    let picked = x.gather(class_dim, &classes.unsqueeze(class_dim)?)?;
    let mut losses = widened(&picked)?.squeeze_dim(class_dim)?.neg()?;
    let mut counts = is_counted.clone();
    if let Some(weight) = weight {
        check_sizes("weight", weight, &[class_count])?;
        check_matches("weight", weight, x)?;
        let weights = widened(weight)?.index_select(0, &classes.flatten()?)?;
        counts = weights.view(&sizes)?.r#where(&is_counted, 0)?;
        losses = (losses * &counts)?;
    }
    let losses = losses.r#where(&is_counted, 0)?;
    let result = match reduction {
        MEAN => losses.sum()? / counts.sum(),
        _ => reduce(losses, reduction),
    };
    result?.to_dtype(x.dtype())
}

/// Returns the dimension of the classes, and the input's other sizes.
fn check_classes(x: &Tensor, target: &Tensor) -> Result<(usize, Vec<usize>)> {
    ensure!(
        x.dim() > 0,
        Value,
        "the input is a 0-d tensor.\nExpected [c] or [n, c]."
    );
    let class_dim = usize::from(x.dim() > 1);
    let mut expected = x.sizes().to_vec();
    expected.remove(class_dim);
    let got = target.sizes();
    if got != expected && !(x.dim() == 1 && got == [1]) {
        let problem = format!(
            "got an input {:?} and classes {got:?}.\nExpected classes {expected:?}.",
            x.sizes()
        );
        // PyTorch has one exception for a wrong batch size, and another for the rest.
        let is_batch_right = got.first() == expected.first() || (x.dim() == 1 && got.len() > 1);
        ensure!(is_batch_right, Value, "{problem}");
        bail!(Runtime, "{problem}");
    }
    ensure!(
        matches!(target.dtype(), DType::I64 | DType::U8),
        Runtime,
        "the classes are {}.\nExpected int64; see `to_dtype`.",
        target.dtype()
    );
    check_floating(x.dtype())?;
    check_same_device(x, target)?;
    Ok((class_dim, expected))
}

fn poisson_nll_loss(args: <aten::poisson_nll_loss as Signature>::Args<'_>) -> Result<Tensor> {
    let (x, count, log_input, full, eps, reduction) = args;
    loss([x, count], reduction, |[x, count]| {
        let losses = if log_input {
            (x.exp()? - count * x)?
        } else {
            (x - count * (x + eps)?.log())?
        };
        if !full {
            return Ok(losses);
        }
        let stirling = (count * count.log() - count + ((count * TAU)?.log()? / 2)?)?;
        losses + stirling.masked_fill(&count.le(1)?, 0)
    })
}
