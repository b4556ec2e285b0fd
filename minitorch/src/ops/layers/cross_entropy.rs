//! Cross-entropy, against one right class for each example or against probabilities.

use minitorch_kernels::RangeCheck;

use super::losses::reduce_losses;
use super::shortcuts::shortcut_for;
use super::{check_floating, check_matches, widened};
use crate::dtype::{Category, category, promote_types};
use crate::iterator::types::mixed_devices;
use crate::layout::Dims;
use crate::ops::{Operators, aten};
use crate::{DType, Error, ErrorKind, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(
        aten::cross_entropy,
        |(scores, target, weight, reduction, ignored, smoothing)| {
            let options = Options {
                weight,
                reduction,
                ignored,
                smoothing,
            };
            options.check(scores, target)?;
            if target.sizes() == scores.sizes() {
                against_probabilities(scores, target, &options)
            } else {
                against_classes(scores, target, &options)
            }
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
        let Self {
            weight, smoothing, ..
        } = *self;
        ensure!(
            (0.0..=1.0).contains(&smoothing),
            Runtime,
            "label_smoothing is {smoothing}.\nExpected a share from 0 to 1."
        );
        let count = scores.sizes()[class_dim(scores)];
        if let Some(sizes) = weight.map(Tensor::sizes).filter(|&sizes| sizes != [count]) {
            bail!(
                Runtime,
                "the weight has sizes {sizes:?}.\nExpected [{count}]: one for each class."
            );
        }
        Ok(())
    }

    /// Returns the logarithms of the probabilities in each row, times the weights of their classes.
    fn weighted_logs(&self, rows: &Tensor) -> Result<Tensor> {
        let logs = rows.log_softmax(1)?;
        self.weight
            .map_or(Ok(logs.clone()), |weight| logs.mul(weight))
    }
}

fn against_classes(scores: &Tensor, target: &Tensor, options: &Options) -> Result<Tensor> {
    let &Options {
        weight,
        reduction,
        ignored,
        smoothing,
    } = options;
    check_classes(scores, target)?;
    let (rows, classes) = (
        to_rows(scores)?,
        target.to_dtype(DType::I64)?.reshape([-1])?,
    );
    let counted = count_classes(&classes, rows.size(1)?, ignored)?;
    // The kernels give each example a block, and then add up all the losses in one.
    let is_usual = weight.is_none() && smoothing == 0.0 && reduction == "mean";
    if is_usual
        && classes.numel() <= 1 << 16
        && let Some(fused) = shortcut_for(&[&rows], |it| it.mean_cross_entropy)
    {
        return fused(&rows, &classes, ignored)?.to_dtype(scores.dtype());
    }
    let is_counted = (counted != Some(classes.numel()))
        .then(|| classes.ne(ignored))
        .transpose()?;
    let zero_ignored = |x: Tensor| match &is_counted {
        Some(mask) => x.r#where(mask, 0),
        None => Ok(x),
    };

    let classes = zero_ignored(classes)?;
    let mut losses = class_losses(&rows, &classes)?;
    let mut count = match (counted, &is_counted) {
        (None, Some(mask)) => mask.sum()?,
        _ => Tensor::wrapped_number(counted.unwrap_or(0) as f64)?,
    };
    if let Some(weight) = weight {
        check_matches("weight", weight, scores)?;
        let weights = widened(weight)?.index_select(0, &classes)?;
        losses = losses.mul(&weights)?;
        count = zero_ignored(weights)?.sum()?;
    }
    if smoothing > 0.0 {
        let spread = options.weighted_logs(&rows)?.mean_dims([1])?;
        losses = losses.mul(1.0 - smoothing)?.sub_with(spread, smoothing)?;
    }
    let losses = zero_ignored(losses)?.reshape(&example_sizes(scores)[..])?;
    reduce_losses(&losses, reduction, count)?.to_dtype(scores.dtype())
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
    let (rows, mut shares) = (to_rows(scores)?, to_rows(target)?);
    if smoothing > 0.0 {
        shares = shares
            .mul(1.0 - smoothing)?
            .add(smoothing / rows.size(1)? as f64)?;
    }
    let losses = options
        .weighted_logs(&rows)?
        .mul(shares)?
        .sum_dims([1])?
        .neg()?;
    let count = scores.numel() as f64 / rows.size(1)? as f64;
    let dtype = weight
        .into_iter()
        .chain([target])
        .map(Tensor::dtype)
        .fold(scores.dtype(), promote_types);
    reduce_losses(
        &losses.reshape(&example_sizes(scores)[..])?,
        reduction,
        count,
    )?
    .to_dtype(dtype)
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
    let (got, expected) = (classes.sizes(), example_sizes(scores));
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

/// Returns how many classes are not ignored, having checked that those are below `limit`. In a CUDA
/// graph the number may differ from replay to replay, and there is no answer.
fn count_classes(classes: &Tensor, limit: usize, ignored: i64) -> Result<Option<usize>> {
    if !classes.has_data() {
        return Ok(Some(classes.numel()));
    }
    let limit = limit as i64;
    let error = move |class| {
        let message = format!(
            "class {class} is out of range.\nExpected one from 0 to {}.",
            limit - 1
        );
        Error::new(ErrorKind::Index, message)
    };
    let check = RangeCheck {
        allowed: 0..limit,
        exception: Some(ignored),
        error: Box::new(error),
    };
    if classes.is_deferred() {
        classes.contiguous()?.check_later(check)?;
        return Ok(None);
    }
    let classes = classes.to_vec::<i64>()?;
    check.apply(&classes)?;
    Ok(Some(
        classes.iter().filter(|&&class| class != ignored).count(),
    ))
}
