//! Losses that fall to 0 once the right answer leads the wrong ones by a margin.

use super::distances::distance;
use super::{loss, reduce};
use crate::ops::layers::operands::{check_floating, check_matches, check_sizes};
use crate::ops::long_tail::floats::{replaced, require};
use crate::ops::long_tail::steps::{check_same_device, count_to};
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::soft_margin_loss, |(x, target, reduction)| {
        check_floating(x.dtype())?;
        let target = target.to_dtype(x.dtype())?.expand_as(x)?;
        loss([x, &target], reduction, |[x, target]| {
            (x * target)?.log_sigmoid()?.neg()
        })
    });
    ops.compose(aten::hinge_embedding_loss, |args| {
        let (x, target, margin, reduction) = args;
        loss([x], reduction, |[x]| {
            let too_near = (margin - x)?.clamp_min(0)?.r#where(&target.ne(1)?, 0)?;
            too_near + x.r#where(&target.ne(-1)?, 0)
        })
    });
    ops.compose(aten::margin_ranking_loss, |args| {
        let (x, y, target, margin, reduction) = args;
        check_same_rank([x, y, target])?;
        loss([x, y, target], reduction, |[x, y, target]| {
            (margin - (target * (x - y))?)?.clamp_min(0)
        })
    });
    ops.compose(aten::triplet_margin_loss, |args| {
        let (anchor, positive, negative, margin, p, eps, swap, reduction) = args;
        let triplet = [anchor, positive, negative];
        check_same_rank(triplet)?;
        loss(triplet, reduction, |[anchor, positive, negative]| {
            let between = |x, y| distance(x, y, p, eps, false);
            let mut far = between(anchor, negative)?;
            if swap {
                far = far.minimum(&between(positive, negative)?)?;
            }
            (margin + between(anchor, positive)? - far)?.clamp_min(0)
        })
    });
    ops.compose(aten::cosine_embedding_loss, |args| cosine_embedding(args));
    ops.compose(aten::multi_margin_loss, |args| multi_margin(args));
    ops.compose(aten::multilabel_margin_loss, |(x, target, reduction)| {
        let rows = to_rows(x, target)?;
        // PyTorch lets a 0-d tensor stand for a vector of one element.
        if x.dim() > 1 || target.dim() > 1 || target.numel() != x.numel() {
            check_sizes("target", target, x.sizes())?;
        }
        // The sums of many scores nearly cancel, so they need more digits than the scores have.
        let rows = rows.to_dtype(DType::F64)?;
        let losses = multilabel_margin(&rows, &target.reshape(rows.sizes())?)?;
        let losses = losses.view(&x.sizes()[..x.dim().saturating_sub(1)])?;
        reduce(losses, reduction)?.to_dtype(x.dtype())
    });
}

fn check_same_rank(operands: [&Tensor; 3]) -> Result<()> {
    let [a, b, c] = operands.map(Tensor::sizes);
    ensure!(
        a.len() == b.len() && a.len() == c.len(),
        Runtime,
        "got sizes {a:?}, {b:?} and {c:?}.\nExpected the same number of dimensions in each."
    );
    Ok(())
}

fn cosine_embedding(args: <aten::cosine_embedding_loss as Signature>::Args<'_>) -> Result<Tensor> {
    /// Keeps a vector of zeros from dividing by 0.
    const TINY: f64 = 1e-12;

    let (x, y, target, margin, reduction) = args;
    ensure!(
        target.dim() <= 1 && x.dim() == target.dim() + 1 && y.dim() == x.dim(),
        Runtime,
        "got inputs {:?} and {:?}, and a target {:?}.\n\
         Expected [n, d] twice and [n], or [d] twice and a 0-d target.",
        x.sizes(),
        y.sizes(),
        target.sizes()
    );
    loss([x, y], reduction, |[x, y]| {
        let dot = |a: &Tensor, b: &Tensor| (a * b)?.sum_dims([-1]);
        let lengths = ((dot(x, x)? + TINY)? * (dot(y, y)? + TINY))?.sqrt()?;
        let cosine = (dot(x, y)? / lengths)?;
        let too_far = (1 - &cosine)?.r#where(&target.eq(1)?, 0)?;
        let too_near = (cosine - margin)?.clamp_min(0)?;
        too_far + too_near.r#where(&target.eq(-1)?, 0)
    })
}

/// Checks scores and their classes, and returns the scores as `[n, c]`.
fn to_rows(scores: &Tensor, classes: &Tensor) -> Result<Tensor> {
    let class_count = scores.sizes().last().copied().unwrap_or(1);
    ensure!(
        scores.dim() <= 2 && class_count > 0,
        Runtime,
        "the scores have sizes {:?}.\nExpected [c] or [n, c], with at least one class.",
        scores.sizes()
    );
    ensure!(
        classes.dtype() == DType::I64,
        Runtime,
        "the classes are {}.\nExpected int64; see `to_dtype`.",
        classes.dtype()
    );
    check_floating(scores.dtype())?;
    check_same_device(scores, classes)?;
    scores.reshape([scores.numel() / class_count, class_count])
}

fn check_range(classes: &Tensor, lowest: i64, class_count: usize) -> Result<()> {
    let is_class = classes.lt(class_count as i64)?;
    require(
        &is_class.logical_and(&classes.ge(lowest)?)?,
        "a class is out of range.\nExpected one from 0 to c - 1, for scores of sizes [n, c].",
    )
}

fn multi_margin(args: <aten::multi_margin_loss as Signature>::Args<'_>) -> Result<Tensor> {
    let (x, target, p, margin, weight, reduction) = args;
    let p: f64 = p.to();
    ensure!(p == 1.0 || p == 2.0, Runtime, "p is {p}.\nExpected 1 or 2.");
    let rows = to_rows(x, target)?;
    let class_count = rows.size(1)?;
    if target.dim() > 1 || target.numel() != rows.size(0)? {
        check_sizes("target", target, &rows.sizes()[..1])?;
    }
    check_range(target, 0, class_count)?;
    let classes = target.flatten()?;
    let column = classes.unsqueeze(1)?;
    loss([&rows], reduction, |[rows]| {
        let excess = ((rows - rows.gather(1, &column))? + margin)?;
        let is_other = count_to(class_count, x.device())?.ne(&column)?;
        let mut terms = excess.r#where(&is_other.logical_and(&excess.gt(0)?)?, 0)?;
        if p == 2.0 {
            terms = terms.square()?;
        }
        let mut losses = terms.mean_dims([1])?;
        if let Some(weight) = weight {
            check_sizes("weight", weight, &[class_count])?;
            check_matches("weight", weight, x)?;
            losses = (losses * weight.index_select(0, &classes))?;
        }
        if x.dim() < 2 && target.dim() == 0 {
            return losses.squeeze();
        }
        Ok(losses)
    })
}

/// For each row, adds `max(0, 1 - right + wrong) / c` over all pairs of a right and a wrong score.
///
/// A table of the pairs would have `n * c * c` elements. So the wrong scores are sorted instead:
/// those that count against one right score come first, and a running sum adds them up.
fn multilabel_margin(scores: &Tensor, classes: &Tensor) -> Result<Tensor> {
    let class_count = scores.size(1)?;
    check_range(classes, -1, class_count)?;
    let is_listed = classes.lt(0)?.cumsum(1)?.eq(0)?;
    let classes = classes.r#where(&is_listed, 0)?;
    let listings = is_listed.to_dtype(DType::I64)?;
    let is_right = classes.zeros_like()?.scatter_add_(1, &classes, &listings)?;

    let negated = replaced(&scores.neg()?, &is_right.gt(0)?, f64::INFINITY)?;
    let (sorted, _) = negated.sort()?;
    let bounds = (1 - scores.gather(1, &classes)?)?;
    let counts = bounds.searchsorted(&sorted)?;
    let running_sums = sorted.cumsum(1)?.constant_pad_nd([1, 0])?;
    let terms = (&bounds * &counts - running_sums.gather(1, &counts)?)?;
    let has_terms = is_listed.logical_and(&counts.gt(0)?)?;
    terms.r#where(&has_terms, 0)?.mean_dims([1])
}
