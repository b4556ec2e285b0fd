//! Connectionist temporal classification (Graves et al., 2006), by the forward algorithm.
//!
//! A *path* names a class at each step. It spells a target if merging its repeats and then dropping
//! its blanks leaves that target. The loss is minus the logarithm of the probability of all such
//! paths. Their *states* are the target's labels, with a blank before, between and after them.

use super::{MEAN, reduce};
use crate::dtype::{Category, category};
use crate::ops::layers::operands::check_floating;
use crate::ops::long_tail::floats::replaced;
use crate::ops::long_tail::steps::{check_has_data, count_to, widened};
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

/// The logarithm of a probability of 0.
const NEVER: f64 = f64::NEG_INFINITY;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::ctc_loss, |args| ctc_loss(args));
    ops.compose(aten::ctc_loss_tensor, |args| {
        let (x, targets, steps, lengths, blank, reduction, zero_infinity) = args;
        let steps = to_lengths(steps)?;
        let lengths = to_lengths(lengths)?;
        ctc_loss((
            x,
            targets,
            &steps,
            &lengths,
            blank,
            reduction,
            zero_infinity,
        ))
    });
}

fn to_lengths(lengths: &Tensor) -> Result<Vec<i64>> {
    ensure!(
        category(lengths.dtype()) == Category::Integer,
        Runtime,
        "the lengths are {}.\nExpected integers.",
        lengths.dtype()
    );
    check_has_data(lengths)?;
    lengths.to_dtype(DType::I64)?.to_vec()
}

fn ctc_loss(args: <aten::ctc_loss as Signature>::Args<'_>) -> Result<Tensor> {
    let (x, targets, steps, lengths, blank, reduction, zero_infinity) = args;
    let is_batched = x.dim() != 2;
    let log_probs = widened(&if is_batched {
        x.clone()
    } else {
        x.unsqueeze(1)?
    })?;
    check_input(&log_probs, steps, lengths, blank)?;
    let on_device =
        |list| Tensor::from_slice::<i64>(list, &[steps.len(), 1])?.to_device(x.device());
    let states = states(&targets.to_device(x.device())?, lengths, blank)?;
    let lengths = on_device(lengths)?;
    let is_running = count_to(x.size(0)?, x.device())?.lt(on_device(steps)?)?;
    let is_running = is_running.t()?.unsqueeze(2)?;

    let mut losses = log_likelihood(&log_probs, &states, &is_running, &lengths)?.neg()?;
    if log_probs.would_be_recorded() {
        // PyTorch's gradient is that of the scores before `log_softmax`. It exceeds the derivative
        // by each probability, so this adds a term that is 0 and has that gradient.
        let probabilities = log_probs.r#where(&is_running, NEVER)?.exp()?;
        let total = probabilities.sum_dims([0, 2])?;
        losses = (losses + (&total - total.detach()))?;
    }
    if zero_infinity {
        losses = replaced(&losses, &losses.eq(f64::INFINITY)?, 0.0)?;
    }
    if reduction == MEAN {
        losses = (losses / lengths.flatten()?.clamp_min(1))?;
    }
    if !is_batched {
        losses = losses.squeeze()?;
    }
    reduce(losses, reduction)?.to_dtype(x.dtype())
}

fn check_input(log_probs: &Tensor, steps: &[i64], lengths: &[i64], blank: i64) -> Result<()> {
    let sizes = log_probs.sizes();
    check_floating(log_probs.dtype())?;
    ensure!(
        sizes.len() == 3 && log_probs.numel() > 0,
        Runtime,
        "log_probs has sizes {sizes:?}.\nExpected [steps, n, c] or [steps, c], with no size of 0."
    );
    ensure!(
        (0..sizes[2] as i64).contains(&blank),
        Runtime,
        "the blank is class {blank}.\nExpected one from 0 to {}.",
        sizes[2] - 1
    );
    ensure!(
        steps.len() == sizes[1] && lengths.len() == sizes[1],
        Runtime,
        "got {} input lengths and {} target lengths.\nExpected {} of each.",
        steps.len(),
        lengths.len(),
        sizes[1]
    );
    ensure!(
        steps.iter().all(|it| (0..=sizes[0] as i64).contains(it)),
        Runtime,
        "the input lengths are {steps:?}.\nExpected numbers from 0 to {}.",
        sizes[0]
    );
    Ok(())
}

/// Returns the class of each state, as `[n, 2 * longest + 1]`. Blanks fill up the shorter targets.
fn states(targets: &Tensor, lengths: &[i64], blank: i64) -> Result<Tensor> {
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let total = lengths.iter().copied().fold(0, i64::saturating_add);
    let fits = match *targets.sizes() {
        [count] => count as i64 == total,
        [rows, width] => rows == lengths.len() && longest <= width as i64,
        _ => false,
    };
    ensure!(
        fits && lengths.iter().all(|&length| length >= 0),
        Runtime,
        "the targets have sizes {:?}, and their lengths are {lengths:?}.\n\
         Expected a padded row for each target, or all the targets in one vector.",
        targets.sizes()
    );
    let targets = targets.to_dtype(DType::I64)?;
    let rows = match targets.dim() {
        1 => targets.split_with_sizes(lengths)?,
        _ => targets.unbind()?,
    };
    let states = targets.new_full([lengths.len() as i64, 2 * longest + 1], blank)?;
    for (example, (row, &length)) in rows.iter().zip(lengths).enumerate() {
        let labels = states.select(0, example)?.slice_with(0, 1, 2 * length, 2)?;
        labels.copy_(&row.narrow(0, 0, length)?)?;
    }
    Ok(states)
}

/// `is_running` is `[steps, n, 1]`, and says which steps each example has. `lengths` is `[n, 1]`.
fn log_likelihood(
    log_probs: &Tensor,
    states: &Tensor,
    is_running: &Tensor,
    lengths: &Tensor,
) -> Result<Tensor> {
    // A path may skip a blank, unless the labels on its two sides are the same.
    let may_skip = states.ne(shifted(states, 2, -1.0)?)?;
    let emissions = log_probs.gather(2, &states.expand([log_probs.size(0)? as i64, -1, -1])?)?;

    // The log-probability of all the paths so far that end in each state.
    let mut alpha = log_probs.new_full(states.sizes(), NEVER)?;
    alpha.select(1, 0)?.fill_(0)?;
    for (emission, is_running) in emissions.unbind()?.iter().zip(is_running.unbind()?) {
        let advanced = shifted(&alpha, 1, NEVER)?;
        let skipped = shifted(&alpha, 2, NEVER)?.r#where(&may_skip, NEVER)?;
        let arrived = log_of_sum(&[alpha.clone(), advanced, skipped])?;
        alpha = (arrived + emission)?.r#where(&is_running, &alpha)?;
    }
    // A path ends in the last blank, or in the label before it.
    let last = (lengths * 2)?;
    let in_blank = alpha.gather(1, &last)?;
    let in_label = shifted(&alpha, 1, NEVER)?.gather(1, &last)?;
    log_of_sum(&[in_blank, in_label])?.squeeze_dim(1)
}

/// Moves each row to the right by `count` places.
fn shifted(rows: &Tensor, count: i64, fill: f64) -> Result<Tensor> {
    let padded = rows.constant_pad_nd_with([count, 0], fill)?;
    padded.narrow(1, 0, rows.size(1)?)
}

/// Like `logsumexp`, but where every term is `-inf` the gradient is 0, and not NaN.
fn log_of_sum(terms: &[Tensor]) -> Result<Tensor> {
    let terms = Tensor::stack(terms)?;
    let is_never = terms.eq(NEVER)?.all_dims([0])?;
    let sum = replaced(&terms, &is_never, 0.0)?.logsumexp([0])?;
    replaced(&sum, &is_never, NEVER)
}
