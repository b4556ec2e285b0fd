//! The usual cross-entropy as one operator, whose backward pass needs only two numbers for each row.

use super::operands::{check_floating, check_sizes, finished, widened};
use crate::dispatch::KeySet;
use crate::ops::{Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.implement(
        aten::_cross_entropy,
        KeySet::BACKENDS,
        |(scores, classes, ignored)| {
            check_operands(scores, classes)?;
            let rows = widened(scores)?;
            let total = rows
                .cross_entropy_options(classes)
                .reduction("sum")
                .ignore_index(ignored)
                .call()?;
            let count = classes.ne(ignored)?.sum_with(rows.dtype())?;
            let (largest, log_sum) = statistics(&rows)?;
            let loss = (total / &count)?.to_dtype(scores.dtype())?;
            Ok((loss, largest, log_sum, count))
        },
    );
    ops.compose(
        aten::_cross_entropy_backward,
        |(grad, scores, classes, largest, log_sum, count, ignored)| {
            check_operands(scores, classes)?;
            check_saved(scores, grad, [largest, log_sum], count)?;
            let classes = classes.unsqueeze(1)?;
            let is_counted = classes.ne(ignored)?;
            // A count of 0 would put NaN into a second derivative.
            let grad_each = (widened(grad)? / count.r#where(&count.ne(0)?, 1))?;
            let grad_rows = grad_each.r#where(&is_counted, 0)?;

            // A row's gradient is its probabilities, less 1 at its class.
            let shifted = (widened(scores)? - largest.unsqueeze(1))?;
            let probabilities = (shifted - log_sum.unsqueeze(1))?.exp()?;
            let grad_scores = (probabilities * &grad_rows)?;
            grad_scores.scatter_add_(1, &classes.r#where(&is_counted, 0)?, &grad_rows.neg()?)?;
            finished(grad_scores, scores.dtype(), MemoryFormat::Contiguous)
        },
    );
}

/// Returns each row's largest score, and the logarithm of its sum of `exp(score - largest)`.
pub(crate) fn statistics(scores: &Tensor) -> Result<(Tensor, Tensor)> {
    let scores = widened(scores)?;
    if scores.size(1)? == 0 {
        let nothing = scores.sum_dims([1])?.log()?;
        return Ok((nothing.deep_clone()?, nothing));
    }
    // Any shift gives the same probabilities, so it needs no gradient.
    let largest = scores.detach()?.amax([1])?;
    let powers = (scores - largest.unsqueeze(1))?.exp()?;
    Ok((largest, powers.sum_dims([1])?.log()?))
}

pub(crate) fn check_operands(scores: &Tensor, classes: &Tensor) -> Result<()> {
    ensure!(
        scores.dim() == 2
            && classes.sizes() == &scores.sizes()[..1]
            && classes.dtype() == DType::I64,
        Runtime,
        "got scores {:?}, and {} classes {:?}.\nExpected [n, c], and int64 [n].",
        scores.sizes(),
        classes.dtype(),
        classes.sizes()
    );
    check_floating(scores.dtype())
}

pub(crate) fn check_saved(
    scores: &Tensor,
    grad: &Tensor,
    [largest, log_sum]: [&Tensor; 2],
    count: &Tensor,
) -> Result<()> {
    check_sizes("grad_output", grad, &[])?;
    check_sizes("largest", largest, &scores.sizes()[..1])?;
    check_sizes("log_sum", log_sum, &scores.sizes()[..1])?;
    check_sizes("count", count, &[])
}
