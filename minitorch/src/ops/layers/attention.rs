//! Attention as its formula has it, with the whole table of scores in memory.

use super::operands::{check_floating, check_matches, check_sizes, finished, widened};
use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::layout::{Dims, broadcast_sizes};
use crate::ops::{Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(
        aten::scaled_dot_product_attention,
        |(query, key, value, mask, dropout, is_causal, scale, grouped)| {
            check_operands(query, key, value)?;
            ensure!(
                !(is_causal && mask.is_some()),
                Runtime,
                "got both attn_mask and is_causal.\nPass one; `tril` makes a `bool` mask causal."
            );
            let prepared = |x| {
                if grouped {
                    repeat_heads(x, query)
                } else {
                    widened(x)
                }
            };
            let scale = scale.unwrap_or(1.0 / (query.size(-1)? as f64).sqrt());
            let scaled_query = (widened(query)? * scale)?;
            let scores = scaled_query.matmul(&prepared(key)?.transpose(-2, -1)?)?;
            let weights = match mask {
                Some(mask) => masked_softmax(&scores, mask, query.dtype())?,
                None if is_causal => scores._causal_softmax()?,
                None => scores.softmax(-1)?,
            };
            let output = weights.dropout(dropout, true)?.matmul(&prepared(value)?)?;
            finished(output, query.dtype(), MemoryFormat::Contiguous)
        },
    );
    ops.implement(aten::_causal_softmax, KeySet::BACKENDS, |scores| {
        check_table(scores)?;
        let weights = causal_softmax(&widened(scores)?)?;
        finished(weights, scores.dtype(), MemoryFormat::Contiguous)
    });
    ops.compose(aten::_causal_softmax_backward, |(grad, output)| {
        check_table(output)?;
        check_sizes("grad_output", grad, output.sizes())?;
        check_matches("gradient", grad, output)?;
        let grad = widened(grad)?;
        let weighted_mean = (&grad * output)?
            .sum_dims_options([-1])
            .keepdim(true)
            .call()?;
        let grad_scores = (grad - weighted_mean) * output;
        // A later key's score gets 0, even in a row that holds a NaN.
        finished(
            grad_scores?.tril()?,
            output.dtype(),
            MemoryFormat::Contiguous,
        )
    });
}

fn check_table(scores: &Tensor) -> Result<()> {
    ensure!(
        scores.dim() >= 2,
        Runtime,
        "got a tensor of sizes {:?}.\nExpected [..., queries, keys].",
        scores.sizes()
    );
    check_floating(scores.dtype())
}

fn check_operands(query: &Tensor, key: &Tensor, value: &Tensor) -> Result<()> {
    let [q, k, v] = [query, key, value].map(Tensor::sizes);
    ensure!(
        matches!((q, k, v), ([.., _, e], [.., s, ke], [.., vs, _]) if e == ke && s == vs),
        Runtime,
        "got a query {q:?}, a key {k:?} and a value {v:?}.\n\
         Expected [..., l, e], [..., s, e] and [..., s, v]."
    );
    let dtype = query.dtype();
    ensure!(
        category(dtype) == Category::Float,
        Runtime,
        "the query is {dtype}.\nExpected a floating-point dtype."
    );
    check_matches("key", key, query)?;
    check_matches("value", value, query)
}

/// Repeats each head of a key or value for the group of query heads that share it.
fn repeat_heads(x: &Tensor, query: &Tensor) -> Result<Tensor> {
    let heads = x.size(-3)?;
    let wanted = query.size(-3)?;
    ensure!(
        heads > 0 && wanted.is_multiple_of(heads),
        Runtime,
        "{wanted} query heads cannot share {heads} heads evenly.\nExpected a multiple of {heads}."
    );
    let mut sizes = Dims::from_slice(x.sizes());
    sizes.insert(x.dim() - 2, wanted / heads);
    widened(x)?
        .unsqueeze(-3)?
        .expand(&sizes[..])?
        .flatten_with(-4, -3)
}

/// Turns `scores`, which is `[..., queries, keys]`, into attention weights that add up to 1 for
/// each query.
///
/// Query `i` looks at keys 0 to `i`, by the softmax of their scores. Each later key gets exactly 0,
/// even if its score is huge or NaN. There may be more keys than queries, or fewer.
fn causal_softmax(scores: &Tensor) -> Result<Tensor> {
    // exercise: gpt/causal
    let table = &scores.sizes()[scores.dim() - 2..];
    let may_look = Tensor::ones_with(table, DType::Bool, scores.device())?.tril()?;
    scores.r#where(&may_look, f64::NEG_INFINITY)?.softmax(-1)
    // end exercise
}

fn masked_softmax(scores: &Tensor, mask: &Tensor, query_dtype: DType) -> Result<Tensor> {
    ensure!(
        [DType::Bool, DType::F32, query_dtype].contains(&mask.dtype()),
        Runtime,
        "attn_mask is {}.\nExpected bool, float32, or the query's {query_dtype}.",
        mask.dtype()
    );
    ensure!(
        broadcast_sizes(scores.sizes(), mask.sizes()).is_ok_and(|all| *all == *scores.sizes()),
        Runtime,
        "attn_mask has sizes {:?}.\nExpected sizes that broadcast to those of the scores, {:?}.",
        mask.sizes(),
        scores.sizes()
    );
    let scores = match mask.dtype() {
        DType::Bool => scores.r#where(mask, f64::NEG_INFINITY)?,
        _ => scores.add(mask)?,
    };
    // A query that may look nowhere gives zeros. Its row must not reach softmax, which would put
    // NaN into the gradient as well as the result.
    let sees = scores
        .ne(f64::NEG_INFINITY)?
        .any_dims_options([-1])
        .keepdim(true)
        .call()?;
    scores.r#where(&sees, 0)?.softmax(-1)?.r#where(&sees, 0)
}
