//! Activation functions. Those that are not composed have a formula for their derivative, which
//! saves only the input.

use super::floats::{in_float, replaced};
use super::steps::{along, check_alike, widened};
use crate::dispatch::KeySet;
use crate::dtype::{Category, category, finfo, round_to};
use crate::ops::layers::operands::{check_floating, check_sizes};
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Scalar, Tensor, ensure};

/// With these two numbers, `elu` keeps a mean of 0 and a variance of 1 (Klambauer et al., 2017).
pub(super) const SELU_ALPHA: f64 = 1.673_263_242_354_377_2;
pub(super) const SELU_SCALE: f64 = 1.050_700_987_355_480_5;

pub(super) fn register(ops: &Operators) {
    register_straight(ops);
    register_smooth(ops);
    register_softmax(ops);
}

fn register_straight(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.compose(aten::threshold, |(x, threshold, value)| {
        check_numbers(x)?;
        let wide = widened(x)?;
        let is_kept = wide.le(round_to(threshold, wide.dtype()))?.logical_not()?;
        x.r#where(&is_kept, round_to(value, x.dtype()))
    });
    ops.implement(aten::hardtanh, all, |(x, min, max)| hardtanh(x, min, max));
    ops.compose(aten::relu6, |x| x.hardtanh_with(0, 6));
    ops.implement(aten::hardsigmoid, all, |x| {
        of_floats(x, |x| (x + 3)?.clamp_with_(0, 6)?.div_(6))
    });
    ops.implement(aten::hardswish, all, |x| {
        of_floats(x, |x| (x + 3)?.clamp_with_(0, 6)?.mul_(x)?.div_(6))
    });
    ops.implement(aten::leaky_relu, all, |(x, slope)| {
        of_floats(x, |x| x.r#where(&x.gt(0)?, x * slope.to::<f64>()))
    });
    ops.compose(aten::prelu, |(x, weight)| prelu(x, weight));
    ops.compose(aten::rrelu, |(x, lower, upper, training)| {
        rrelu(x, lower.to(), upper.to(), training)
    });
    ops.compose(aten::hardshrink, |(x, lambda)| {
        check_floating(x.dtype())?;
        replaced(x, &x.abs()?.le(lambda)?, 0.0)
    });
    ops.compose(aten::softshrink, |(x, lambda)| softshrink(x, lambda.to()));
}

fn register_smooth(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::elu, all, |(x, alpha, scale, input_scale)| {
        of_floats(x, |x| {
            let below = (x * input_scale)?.expm1_()?.mul_(alpha)?;
            x.r#where(&x.gt(0)?, below)?.mul_(scale)
        })
    });
    ops.compose(aten::selu, |x| x.elu_with(SELU_ALPHA, SELU_SCALE, 1));
    ops.compose(aten::celu, |(x, alpha)| {
        let alpha: f64 = alpha.to();
        ensure!(
            alpha != 0.0,
            Runtime,
            "alpha is 0, and the input is divided by it.\nFor the limit, use `relu`."
        );
        x.elu_with(alpha, 1, alpha.recip())
    });
    ops.implement(aten::softplus, all, |(x, beta, threshold)| {
        of_floats(x, |x| {
            let scaled = (x * beta)?;
            let curve = scaled.exp()?.log1p_()?.div_(beta)?;
            x.r#where(&scaled.gt(threshold)?, curve)
        })
    });
    ops.implement(aten::log_sigmoid, all, |x| {
        // No exponent is positive, so nothing overflows.
        of_floats(x, |x| x.clamp_max(0)? - x.abs()?.neg_()?.exp_()?.log1p_())
    });
    ops.implement(aten::mish, all, |x| {
        of_floats(x, |x| x * x.softplus()?.tanh_())
    });
    ops.compose(aten::glu, |(x, dim)| {
        ensure!(
            x.dim() > 0 && x.size(dim)?.is_multiple_of(2),
            Runtime,
            "cannot halve dimension {dim} of sizes {:?}.\nExpected an even size.",
            x.sizes()
        );
        let half = x.size(dim)? / 2;
        of_floats(x, |x| {
            let halves = x.split_with_sizes_with([half, half], dim)?;
            &halves[0] * halves[1].sigmoid()
        })
    });
}

fn register_softmax(ops: &Operators) {
    ops.compose(aten::_softmax, |(x, dim, half_to_float)| {
        x.softmax_with(dim, softmax_dtype(x, half_to_float)?)
    });
    ops.compose(aten::_log_softmax, |(x, dim, half_to_float)| {
        x.log_softmax_with(dim, softmax_dtype(x, half_to_float)?)
    });
    ops.compose(aten::_safe_softmax, |(x, dim, dtype)| {
        let is_blind = x.eq(f64::NEG_INFINITY)?.all_dims_with([dim], true)?;
        // Such a row must not reach softmax, which would put NaN into the gradient too.
        let weights = x.masked_fill(&is_blind, 0)?.softmax_with(dim, dtype)?;
        weights.masked_fill(&is_blind, 0)
    });
    ops.compose(aten::_softmax_backward_data, |(grad, y, dim, dtype)| {
        check_sizes("grad_output", grad, y.sizes())?;
        let y = widened(y)?;
        let grad = widened(grad)?;
        let weighted_mean = (&grad * &y)?.sum_dims_with([dim], true, None)?;
        ((grad - weighted_mean) * y)?.to_dtype(dtype)
    });
    ops.compose(aten::_log_softmax_backward_data, |(grad, y, dim, dtype)| {
        check_sizes("grad_output", grad, y.sizes())?;
        let grad = widened(grad)?;
        let total = grad.sum_dims_with([dim], true, None)?;
        (grad - widened(y)?.exp()? * total)?.to_dtype(dtype)
    });
}

/// Like `in_float`, but refuses integers.
fn of_floats(x: &Tensor, formula: impl FnOnce(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    check_floating(x.dtype())?;
    in_float([x], |[x]| formula(x))
}

fn check_numbers(x: &Tensor) -> Result<()> {
    ensure!(
        matches!(category(x.dtype()), Category::Integer | Category::Float),
        NotImplemented,
        "it is not defined for {}.\nExpected an integer or floating-point dtype.",
        x.dtype()
    );
    Ok(())
}

fn hardtanh(x: &Tensor, min: Scalar, max: Scalar) -> Result<Tensor> {
    check_numbers(x)?;
    if category(x.dtype()) == Category::Float {
        return x.clamp_with(min, max);
    }
    let min: i64 = min.to();
    let max: i64 = max.to();
    ensure!(
        x.dtype() != DType::U8 || (min >= 0 && max >= 0),
        Runtime,
        "the bounds are {min} and {max}, but uint8 has no negative numbers.\n\
         Convert to a signed dtype with `to_dtype`."
    );
    x.clamp_with(min, max)
}

fn softshrink(x: &Tensor, lambda: f64) -> Result<Tensor> {
    check_floating(x.dtype())?;
    let largest = finfo(x.dtype())?.max;
    ensure!(
        (0.0..=largest).contains(&lambda),
        Runtime,
        "lambd is {lambda:?}.\nExpected a number from 0 to {largest:e}."
    );
    of_floats(x, |x| {
        let moved = x.sub_with(x.detach()?.sign()?, lambda)?;
        replaced(&moved, &x.abs()?.le(lambda)?, 0.0)
    })
}

fn prelu(x: &Tensor, weight: &Tensor) -> Result<Tensor> {
    check_alike(x, weight)?;
    check_floating(x.dtype())?;
    let channels = x.sizes().get(1).copied().unwrap_or(1);
    ensure!(
        weight.dim() <= 1 && [1, channels].contains(&weight.numel()),
        Runtime,
        "the weight has sizes {:?}, and the input {:?}.\n\
         Expected one slope, or one for each of the {channels} channels.",
        weight.sizes(),
        x.sizes()
    );
    let slopes = along(weight, usize::from(x.dim() > 1), x.dim())?;
    in_float([x, &slopes], |[x, slopes]| {
        let is_positive = x.gt(0)?;
        // An infinite positive element would put NaN into the weight's gradient.
        x.r#where(&is_positive, replaced(x, &is_positive, 0.0)? * slopes)
    })
}

fn rrelu(x: &Tensor, lower: f64, upper: f64, training: bool) -> Result<Tensor> {
    ensure!(
        lower.is_finite() && upper.is_finite() && lower <= upper,
        Runtime,
        "the slope's bounds are {lower} and {upper}.\nExpected finite numbers, the lower one first."
    );
    if !training {
        return x.leaky_relu_with((lower + upper) / 2.0);
    }
    of_floats(x, |x| {
        let draw = |count: usize| {
            Tensor::empty_with([count], DType::F64, x.device(), None)?.uniform_with_(lower, upper)
        };
        let is_scaled = x.le(0)?.flatten()?;
        let slopes = if x.device() == Device::Cpu && x.has_data() {
            // PyTorch draws only for these elements, and a seed must give its slopes.
            let places = is_scaled.nonzero()?.flatten()?;
            let drawn = draw(places.numel())?;
            drawn.new_ones([x.numel()])?.scatter_(0, &places, &drawn)?
        } else {
            draw(x.numel())?.r#where(&is_scaled, 1)?
        };
        x * slopes.view(x.sizes())?.to_dtype(x.dtype())
    })
}

fn softmax_dtype(x: &Tensor, half_to_float: bool) -> Result<Option<DType>> {
    ensure!(
        !half_to_float || x.dtype() == DType::F16,
        Runtime,
        "half_to_float is set, but the input is {}.\nExpected float16.",
        x.dtype()
    );
    Ok(half_to_float.then_some(DType::F32))
}
