//! Instance, group and root-mean-square normalisation.

use super::channels::{
    Moments, check_channels, mean_over, other_dims, running_pair, scale_and_shift, weighted,
};
use super::operands::{aligned, if_wanted};
use crate::ops::create::to_sizes;
use crate::ops::layers::operands::{check_floating, check_matches, check_sizes, finished, widened};
use crate::ops::memory_format::suggested_format;
use crate::ops::table::Signature;
use crate::ops::{Int, Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

type Triple = (Tensor, Tensor, Tensor);

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::instance_norm, instance_norm);
    ops.compose(aten::group_norm, |(x, groups, weight, bias, eps, _)| {
        Ok(group_norm(x, groups, weight, bias, eps)?.0)
    });
    ops.compose(aten::native_group_norm, |args| {
        let (x, weight, bias, count, channels, area, groups, eps) = args;
        check_stated_sizes(x, [count, channels, area])?;
        group_norm(x, groups, weight, bias, eps)
    });
    ops.compose(aten::native_group_norm_backward, group_norm_backward);
    ops.compose(aten::rms_norm, rms_norm);
}

fn instance_norm(args: <aten::instance_norm as Signature>::Args<'_>) -> Result<Tensor> {
    let (x, weight, bias, mean, var, use_input_stats, momentum, eps, _cudnn_enabled) = args;
    if !use_input_stats {
        let (y, ..) = Tensor::native_batch_norm(x, weight, bias, mean, var, false, momentum, eps)?;
        return y.contiguous();
    }
    let vectors = [
        ("running_mean", mean),
        ("running_var", var),
        ("weight", weight),
        ("bias", bias),
    ];
    check_channels(x, &vectors)?;
    let rows = as_groups(x, x.size(1)?, area(x))?;
    let moments = Moments::of(&rows, &[2])?;
    if let Some(running) = running_pair(mean, var)? {
        moments.update(running, momentum)?;
    }
    let y = scale_and_shift(&moments.centered, &moments.rstd(eps)?, weight, bias)?;
    finished(y.reshape(x.sizes())?, x.dtype(), MemoryFormat::Contiguous)
}

fn group_norm(
    x: &Tensor,
    groups: i64,
    weight: Option<&Tensor>,
    bias: Option<&Tensor>,
    eps: f64,
) -> Result<Triple> {
    let dtype = check_channels(x, &[("weight", weight), ("bias", bias)])?;
    let [groups, len] = groups_and_len(x, groups)?;
    let moments = Moments::of(&as_groups(x, groups, len)?, &[2])?;
    let rstd = moments.rstd(eps)?;
    let normalized = (&moments.centered * &rstd)?.reshape(x.sizes())?;
    let y = match (weight, bias) {
        (None, None) => normalized,
        _ => scale_and_shift(&normalized, &Tensor::wrapped_number(1)?, weight, bias)?,
    };
    let saved = |statistic: &Tensor| statistic.squeeze_dim(2)?.to_dtype(dtype);
    let y = finished(y, x.dtype(), suggested_format(x))?;
    Ok((y, saved(&moments.mean)?, saved(&rstd)?))
}

fn group_norm_backward(
    args: <aten::native_group_norm_backward as Signature>::Args<'_>,
) -> Result<Triple> {
    let (grad, x, mean, rstd, weight, count, channels, area, groups, mask) = args;
    let [wants_input, wants_weight, wants_bias] = mask;
    let dtype = check_channels(x, &[("weight", weight)])?;
    check_stated_sizes(x, [count, channels, area])?;
    check_sizes("grad_out", grad, x.sizes())?;
    check_matches("gradient", grad, x)?;
    let [groups, len] = groups_and_len(x, groups)?;
    check_sizes("mean", mean, &[x.size(0)?, groups])?;
    check_sizes("rstd", rstd, mean.sizes())?;

    let grad = widened(grad)?;
    let rows = as_groups(&widened(x)?, groups, len)?;
    let rstd = aligned(rstd, &rows, 1)?;
    let normalized = ((&rows - aligned(mean, &rows, 1))? * &rstd)?;
    let grad_input = if_wanted(wants_input, x, || {
        let grad = as_groups(&weighted(&grad, weight, x)?, groups, len)?;
        let grad_mean = mean_over(&grad, &[2])?;
        let projection = mean_over(&(&grad * &normalized)?, &[2])?;
        let gradient = (((grad - grad_mean)? - &normalized * projection)? * &rstd)?;
        finished(gradient.reshape(x.sizes())?, x.dtype(), suggested_format(x))
    })?;
    let channel_sums = |terms: &Tensor| terms.sum_dims(&other_dims(x))?.to_dtype(dtype);
    let grad_weight = if_wanted(wants_weight, x, || {
        channel_sums(&(&grad * normalized.reshape(x.sizes()))?)
    })?;
    let grad_bias = if_wanted(wants_bias, x, || channel_sums(&grad))?;
    Ok((grad_input, grad_weight, grad_bias))
}

/// Returns the number of elements in one channel of one example.
fn area(x: &Tensor) -> usize {
    x.sizes()[2..].iter().product()
}

fn as_groups(x: &Tensor, groups: usize, len: usize) -> Result<Tensor> {
    x.reshape([x.size(0)?, groups, len])
}

/// Checks the number of groups, and returns it with the number of elements in each.
fn groups_and_len(x: &Tensor, groups: i64) -> Result<[usize; 2]> {
    let channels = x.size(1)?;
    ensure!(
        groups > 0 && channels.is_multiple_of(groups as usize),
        Runtime,
        "cannot divide {channels} channels into {groups} groups.\nExpected a divisor of {channels}."
    );
    let groups = groups as usize;
    Ok([groups, channels / groups * area(x)])
}

fn check_stated_sizes(x: &Tensor, stated: [i64; 3]) -> Result<()> {
    ensure!(
        x.dim() >= 2 && stated == [x.size(0)?, x.size(1)?, area(x)].map(Int::to_i64),
        Runtime,
        "N, C and HxW are {stated:?}, but the input has sizes {:?}.\n\
         Expected its first two sizes, and the product of the others.",
        x.sizes()
    );
    Ok(())
}

fn rms_norm((x, shape, weight, eps): <aten::rms_norm as Signature>::Args<'_>) -> Result<Tensor> {
    let shape = to_sizes(shape)?;
    if let Some(weight) = weight {
        check_sizes("weight", weight, &shape)?;
    }
    let mismatch = || {
        format!(
            "normalized_shape is {shape:?}, and the input has sizes {:?}.\n\
             Expected one or more of the input's last sizes.",
            x.sizes()
        )
    };
    ensure!(shape.len() <= x.dim(), Value, "{}", mismatch());
    let fits = !shape.is_empty() && x.sizes().ends_with(&shape);
    ensure!(fits, Runtime, "{}", mismatch());
    check_floating(x.dtype())?;
    let eps = eps.unwrap_or(match x.dtype() {
        DType::F64 => f64::EPSILON,
        _ => f32::EPSILON.into(),
    });
    let wide = widened(x)?;
    let dims = Vec::from_iter(x.dim() - shape.len()..x.dim());
    let mean_square = mean_over(&wide.square()?, &dims)?;
    let mut y = (wide * (mean_square + eps)?.rsqrt())?;
    if let Some(weight) = weight {
        y = (y * weight)?;
    }
    finished(y, x.dtype(), suggested_format(x))
}
