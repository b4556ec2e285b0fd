//! Batch normalisation. Every form of it calls `native_batch_norm`, which a back end may override.

use super::channels::{
    Moments, check_channels, other_dims, per_channel, running_pair, scale_and_shift, weighted,
};
use super::operands::if_wanted;
use crate::dispatch::KeySet;
use crate::ops::layers::operands::{check_matches, check_sizes, finished, widened};
use crate::ops::memory_format::suggested_format;
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Tensor, bail};

type Triple = (Tensor, Tensor, Tensor);

pub(super) fn register(ops: &Operators) {
    ops.implement(aten::native_batch_norm, KeySet::BACKENDS, forward);
    ops.compose(aten::native_batch_norm_backward, backward);
    ops.compose(aten::batch_norm, |args| {
        let (x, weight, bias, mean, var, training, momentum, eps, _cudnn_enabled) = args;
        // PyTorch lets an empty vector through, though it has no dimension for the channels.
        if x.sizes() == [0] {
            return x.deep_clone();
        }
        Ok(Tensor::native_batch_norm(x, weight, bias, mean, var, training, momentum, eps)?.0)
    });
    ops.compose(aten::_native_batch_norm_legit, |args| {
        let (x, weight, bias, mean, var, training, momentum, eps) = args;
        let [mean, var] = [mean, var].map(Some);
        Tensor::native_batch_norm(x, weight, bias, mean, var, training, momentum, eps)
    });
    ops.compose(aten::_batch_norm_with_update, |args| {
        let (x, weight, bias, mean, var, momentum, eps) = args;
        let [mean, var] = [mean, var].map(Some);
        let (y, mean, rstd) =
            Tensor::native_batch_norm(x, weight, bias, mean, var, true, momentum, eps)?;
        let reserve = x.new_empty_options([0]).dtype(DType::U8).call()?;
        Ok((y, mean, rstd, reserve))
    });
    ops.compose(aten::_native_batch_norm_legit_no_stats, |args| {
        let (x, weight, bias, training, momentum, eps) = args;
        Tensor::native_batch_norm(x, weight, bias, None, None, training, momentum, eps)
    });
    ops.compose(aten::_native_batch_norm_legit_no_training, |args| {
        let (x, weight, bias, mean, var, momentum, eps) = args;
        Tensor::native_batch_norm(x, weight, bias, Some(mean), Some(var), false, momentum, eps)
    });
}

/// Returns each channel's mean, and the reciprocal of its standard deviation.
pub(crate) fn statistics(x: &Tensor, eps: f64) -> Result<[Tensor; 2]> {
    let moments = Moments::of(x, &other_dims(x))?;
    Ok([moments.mean.flatten()?, moments.rstd(eps)?.flatten()?])
}

fn forward(args: <aten::native_batch_norm as Signature>::Args<'_>) -> Result<Triple> {
    let (x, weight, bias, running_mean, running_var, training, momentum, eps) = args;
    let vectors = [
        ("running_mean", running_mean),
        ("running_var", running_var),
        ("weight", weight),
        ("bias", bias),
    ];
    let dtype = check_channels(x, &vectors)?;
    let running = running_pair(running_mean, running_var)?;
    let output = |centered: &Tensor, rstd: &Tensor| {
        let y = scale_and_shift(centered, rstd, weight, bias)?;
        finished(y, x.dtype(), suggested_format(x))
    };
    // PyTorch's CPU kernel saves less than its other kernels, and these results must match theirs.
    let saves_less = x.device() == Device::Cpu;
    let dtype = if saves_less {
        dtype
    } else {
        dtype.compute_type()
    };
    let saved = |statistic: &Tensor| statistic.flatten()?.to_copy_options().dtype(dtype).call();
    if !training {
        let [mean, rstd] = fixed_statistics(x, running, eps)?;
        let y = output(&(widened(x)? - &mean)?, &rstd)?;
        if saves_less {
            let nothing = || x.new_empty_options([0]).dtype(dtype).call();
            return Ok((y, nothing()?, nothing()?));
        }
        return Ok((y, saved(&mean)?, saved(&rstd)?));
    }
    let moments = Moments::of(x, &other_dims(x))?;
    if let Some(running) = running {
        moments.update(running, momentum)?;
    }
    let rstd = moments.rstd(eps)?;
    let y = output(&moments.centered, &rstd)?;
    Ok((y, saved(&moments.mean)?, saved(&rstd)?))
}

fn backward(args: <aten::native_batch_norm_backward as Signature>::Args<'_>) -> Result<Triple> {
    let (grad, x, weight, running_mean, running_var, mean, rstd, training, eps, mask) = args;
    let [wants_input, wants_weight, wants_bias] = mask;
    let [first, second] = if training {
        [("save_mean", mean), ("save_invstd", rstd)]
    } else {
        [("running_mean", running_mean), ("running_var", running_var)]
    };
    let dtype = check_channels(x, &[("weight", weight), first, second])?;
    let dtype = weight.map_or(dtype, Tensor::dtype);
    check_sizes("grad_out", grad, x.sizes())?;
    check_matches("gradient", grad, x)?;
    let [mean, rstd] = match (training, mean, rstd) {
        (false, ..) => fixed_statistics(x, running_pair(running_mean, running_var)?, eps)?,
        (true, Some(mean), Some(rstd)) => [per_channel(mean, x)?, per_channel(rstd, x)?],
        _ => bail!(
            Runtime,
            "save_mean or save_invstd is `None` in training.\n\
             Pass the second and third results of `native_batch_norm`."
        ),
    };

    let dims = other_dims(x);
    let sum = |x: &Tensor| x.sum_dims_options(&dims).keepdim(true).call();
    let grad = widened(grad)?;
    let normalized = ((widened(x)? - mean)? * &rstd)?;
    let grad_sum = sum(&grad)?;
    let projection = sum(&(&grad * &normalized)?)?;
    let grad_input = if_wanted(wants_input, x, || {
        let mut grad = grad.clone();
        if training {
            // Shifting or scaling a channel changes no output, so those two directions are removed.
            let count = x.numel().max(1) as f64 / x.size(1)? as f64;
            let centered = (grad - &grad_sum / count)?;
            grad = centered.addcmul(&normalized, &(&projection / -count)?)?;
        }
        let gradient = (grad * weighted(&rstd, weight, x))?;
        finished(gradient, x.dtype(), suggested_format(x))
    })?;
    let grad_weight = if_wanted(wants_weight, x, || projection.flatten()?.to_dtype(dtype))?;
    let grad_bias = if_wanted(wants_bias, x, || grad_sum.flatten()?.to_dtype(dtype))?;
    Ok((grad_input, grad_weight, grad_bias))
}

/// Returns the mean and the reciprocal of the standard deviation that serve outside training.
fn fixed_statistics(x: &Tensor, running: Option<[&Tensor; 2]>, eps: f64) -> Result<[Tensor; 2]> {
    let Some([mean, variance]) = running else {
        bail!(
            Runtime,
            "running_mean and running_var are `None`.\n\
             Pass both, or ask for the input's own statistics, as in training."
        );
    };
    let rstd = (per_channel(variance, x)? + eps)?.rsqrt()?;
    Ok([per_channel(mean, x)?, rstd])
}
