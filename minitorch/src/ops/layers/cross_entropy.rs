//! Cross-entropy, against one right class for each example or against probabilities.

use super::classes::count_classes;
use super::losses::reduce_losses;
use super::operands::{check_floating, check_matches, widened};
use crate::dispatch::Key;
use crate::dtype::{Category, category, promote_types};
use crate::iterator::types::mixed_devices;
use crate::layout::Dims;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    let fused = ops.operator(aten::_cross_entropy);
    ops.compose(
        aten::cross_entropy,
        move |(scores, target, weight, reduction, ignored, smoothing)| {
            let options = Options {
                weight,
                reduction,
                ignored,
                smoothing,
            };
            options.check(scores, target)?;
            if target.sizes() == scores.sizes() {
                return against_probabilities(scores, target, &options);
            }
            check_classes(scores, target)?;
            let rows = to_rows(scores)?;
            let classes = target.to_dtype(DType::I64)?.reshape([-1])?;
            // The extra results of `_cross_entropy` are free only in a fused kernel.
            let is_fused = fused.has_kernel_for(Key::backend(scores.device()));
            let loss = if is_fused && options.is_plain_mean() {
                rows._cross_entropy(&classes, ignored)?.0
            } else {
                against_classes(scores, &rows, classes, &options)?
            };
            loss.to_dtype(scores.dtype())
        },
    );
}

/// Returns, for each row of `scores` (`[n, c]`), minus the logarithm of the probability that its
/// softmax gives to that row's class in `classes` (`[n]`, each from 0 to `c - 1`).
///
/// The result is `[n]`. Scores may be huge, and a score other than the class's may be `-inf`: the
/// loss stays finite.
fn class_losses(scores: &Tensor, classes: &Tensor) -> Result<Tensor> {
    // exercise: nn/cross-entropy
    let columns = Tensor::arange_with(0, scores.size(1)? as i64, 1, None, scores.device())?;
    let is_class = columns.eq(classes.unsqueeze(1)?)?;
    // Multiplying by the mask instead would turn -inf into NaN.
    scores
        .log_softmax(1)?
        .r#where(&is_class, 0)?
        .sum_dims([1])?
        .neg()
    // end exercise
}

/// Returns the cross-entropy of each row of `scores` against that row of `target`, which holds a
/// probability for each class. Both are `[n, c]`, and the result is `[n]`.
///
/// First the target is smoothed: each probability becomes `(1 - smoothing) * probability +
/// smoothing / c`. A row's loss is then minus the sum, over the classes, of the smoothed probability
/// times the logarithm of the softmax of the scores. `weight`, if there is one, is `[c]`, and
/// multiplies each class's term. Scores may be huge, and `target` must not be written to.
fn probability_losses(
    scores: &Tensor,
    target: &Tensor,
    weight: Option<&Tensor>,
    smoothing: f64,
) -> Result<Tensor> {
    // exercise: nn/soft-targets
    let mut probabilities = target.clone();
    if smoothing > 0.0 {
        let classes = scores.size(1)? as f64;
        probabilities = ((probabilities * (1.0 - smoothing))? + smoothing / classes)?;
    }
    let mut logs = scores.log_softmax(1)?;
    if let Some(weight) = weight {
        logs = (logs * weight)?;
    }
    let terms = (logs * probabilities)?;
    terms.sum_dims([1])?.neg()
    // end exercise
}

struct Options<'a> {
    /// How much each class counts.
    weight: Option<&'a Tensor>,
    reduction: &'a str,
    /// The class that marks an example as left out.
    ignored: i64,
    /// The share of the target that is spread evenly over all classes.
    smoothing: f64,
}

impl Options<'_> {
    fn check(&self, scores: &Tensor, target: &Tensor) -> Result<()> {
        check_floating(scores.dtype())?;
        ensure!(
            scores.dim() > 0,
            Index,
            "the scores are a 0-d tensor.\nExpected [c] or [n, c]."
        );
        if scores.device() != target.device() {
            return Err(mixed_devices(scores.device(), target.device()));
        }
        let smoothing = self.smoothing;
        ensure!(
            (0.0..=1.0).contains(&smoothing),
            Runtime,
            "label_smoothing is {smoothing}.\nExpected a share from 0 to 1."
        );
        let count = scores.sizes()[class_dim(scores)];
        if let Some(weight) = self.weight {
            ensure!(
                weight.sizes() == [count],
                Runtime,
                "the weight has sizes {:?}.\nExpected [{count}]: one for each class.",
                weight.sizes()
            );
        }
        Ok(())
    }

    fn is_plain_mean(&self) -> bool {
        self.weight.is_none() && self.smoothing == 0.0 && self.reduction == "mean"
    }

    /// Returns the logarithms of the probabilities in each row, times the weights of their classes.
    fn weighted_logs(&self, rows: &Tensor) -> Result<Tensor> {
        let logs = rows.log_softmax(1)?;
        match self.weight {
            Some(weight) => logs * weight,
            None => Ok(logs),
        }
    }
}

/// `rows` is `to_rows(scores)`, and `classes` has a class for each of them.
fn against_classes(
    scores: &Tensor,
    rows: &Tensor,
    classes: Tensor,
    options: &Options,
) -> Result<Tensor> {
    let &Options {
        weight,
        reduction,
        ignored,
        smoothing,
    } = options;
    let counted = count_classes(&classes, rows.size(1)?, ignored)?;
    let is_counted = if counted == Some(classes.numel()) {
        None
    } else {
        Some(classes.ne(ignored)?)
    };
    let zero_ignored = |x: Tensor| match &is_counted {
        Some(mask) => x.r#where(mask, 0),
        None => Ok(x),
    };

    let classes = zero_ignored(classes)?;
    let mut losses = class_losses(rows, &classes)?;
    let mut count = match (counted, &is_counted) {
        (None, Some(mask)) => mask.sum()?,
        _ => Tensor::wrapped_number(counted.unwrap_or(0) as f64)?,
    };
    if let Some(weight) = weight {
        check_matches("weight", weight, scores)?;
        ensure!(
            !weight.would_be_recorded(),
            Runtime,
            "the weight requires grad, but with class indices the loss has no gradient for it.\n\
             Pass `weight.detach()`, or a target of probabilities."
        );
        let weights = widened(weight)?.index_select(0, &classes)?;
        losses = (losses * &weights)?;
        count = zero_ignored(weights)?.sum()?;
    }
    if smoothing > 0.0 {
        let spread = options.weighted_logs(rows)?.mean_dims([1])?;
        losses = (losses * (1.0 - smoothing))?.sub_with(spread, smoothing)?;
    }
    let losses = zero_ignored(losses)?.reshape(&example_sizes(scores)[..])?;
    reduce_losses(&losses, reduction, count)
}

fn against_probabilities(scores: &Tensor, target: &Tensor, options: &Options) -> Result<Tensor> {
    let &Options {
        weight,
        reduction,
        ignored,
        smoothing,
    } = options;
    ensure!(
        category(target.dtype()) == Category::Float,
        Runtime,
        "the target has the sizes of the scores, {:?}, but is {}.\n\
         Expected probabilities of a floating-point dtype, or classes of sizes {:?}.",
        scores.sizes(),
        target.dtype(),
        example_sizes(scores)
    );
    ensure!(
        ignored < 0,
        Runtime,
        "ignore_index is {ignored}, but the target holds probabilities.\nLeave it at -100."
    );
    let rows = to_rows(scores)?;
    let classes = rows.size(1)? as f64;
    let losses = probability_losses(&rows, &to_rows(target)?, weight, smoothing)?;
    let losses = losses.reshape(&example_sizes(scores)[..])?;
    let mut dtype = promote_types(scores.dtype(), target.dtype());
    if let Some(weight) = weight {
        dtype = promote_types(dtype, weight.dtype());
    }
    reduce_losses(&losses, reduction, scores.numel() as f64 / classes)?.to_dtype(dtype)
}

fn class_dim(scores: &Tensor) -> usize {
    usize::from(scores.dim() > 1)
}

/// Returns the sizes of the scores without that of the classes.
fn example_sizes(scores: &Tensor) -> Dims {
    let mut sizes = Dims::from_slice(scores.sizes());
    sizes.remove(class_dim(scores));
    sizes
}

/// Turns `[c]`, `[n, c]` or `[n, c, ...]` into a matrix with a row for each example.
fn to_rows(scores: &Tensor) -> Result<Tensor> {
    let scores = widened(scores)?;
    match scores.dim() {
        1 => scores.unsqueeze(0),
        2 => Ok(scores),
        _ => scores
            .flatten_with(2, -1)?
            .transpose(1, 2)?
            .flatten_with(0, 1),
    }
}

fn check_classes(scores: &Tensor, classes: &Tensor) -> Result<()> {
    let got = classes.sizes();
    let expected = example_sizes(scores);
    if got != &expected[..] && !(scores.dim() == 1 && got == [1]) {
        let problem = format!(
            "got scores {:?} and classes {got:?}.\n\
             Expected classes {expected:?}, or probabilities of the sizes of the scores.",
            scores.sizes()
        );
        // PyTorch has one exception for a wrong batch size, and another for the rest.
        ensure!(got.first() == expected.first(), Value, "{problem}");
        bail!(Runtime, "{problem}");
    }
    let dtype = classes.dtype();
    ensure!(
        matches!(dtype, DType::I64 | DType::U8),
        Runtime,
        "the classes are {dtype}.\nExpected int64; see `to_dtype`."
    );
    Ok(())
}
