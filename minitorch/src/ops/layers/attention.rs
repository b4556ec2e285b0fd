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
            let to_weights = |scores: &Tensor| {
                let weights = match mask {
                    Some(mask) => {
                        check_mask(mask, scores, query.dtype())?;
                        masked_softmax(scores, mask)?
                    }
                    None if is_causal => scores._causal_softmax()?,
                    None => scores.softmax(-1)?,
                };
                weights.dropout(dropout, true)
            };
            let key = prepared(key)?;
            let value = prepared(value)?;
            let output = attention(&widened(query)?, &key, &value, scale, to_weights)?;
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
        let grad_scores = causal_softmax_backward(&widened(grad)?, output)?;
        finished(grad_scores, output.dtype(), MemoryFormat::Contiguous)
    });
}

/// Returns, for each query, the sum of the values, each multiplied by its attention weight.
///
/// `query` is `[..., queries, size]`, `key` is `[..., keys, size]` and `value` is
/// `[..., keys, value_size]`; the leading dimensions broadcast. A score is the dot product of a
/// query and a key, times `scale`. `to_weights` turns the scores `[..., queries, keys]` into
/// attention weights of the same sizes. The result is `[..., queries, value_size]`.
///
/// Make no tensor that has the queries, the keys and a size as three of its dimensions.
fn attention(
    query: &Tensor,
    key: &Tensor,
    value: &Tensor,
    scale: f64,
    to_weights: impl FnOnce(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    // exercise: gpt/attention
    let scaled_query = (query * scale)?;
    let scores = scaled_query.matmul(&key.transpose(-2, -1)?)?;
    let weights = to_weights(&scores)?;
    weights.matmul(value)
    // end exercise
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

/// Returns the gradient of the scores, given the attention `weights` that `causal_softmax` returned
/// and their gradient `grad`. All three are `[..., queries, keys]`.
///
/// Each row has a weighted mean: the sum of `grad * weights` over its keys. A score's gradient is
/// its weight, times the amount by which its `grad` exceeds that mean. A later key's score gets
/// exactly 0, even in a row that holds a NaN.
fn causal_softmax_backward(grad: &Tensor, weights: &Tensor) -> Result<Tensor> {
    // exercise: gpt/softmax-backward
    let weighted_mean = (grad * weights)?
        .sum_dims_options([-1])
        .keepdim(true)
        .call()?;
    let grad_scores = (grad - weighted_mean) * weights;
    grad_scores?.tril()
    // end exercise
}

fn check_mask(mask: &Tensor, scores: &Tensor, query_dtype: DType) -> Result<()> {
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
    Ok(())
}

/// Turns `scores`, which is `[..., queries, keys]`, into attention weights under a `mask` that
/// broadcasts to those sizes.
///
/// A `bool` mask is true where a query may look, and each other key gets exactly 0, whatever its
/// score. A mask of any other dtype is added to the scores. If that leaves a query with `-inf` for
/// every key, its weights are all 0, and so are the gradients of its scores: neither is NaN.
fn masked_softmax(scores: &Tensor, mask: &Tensor) -> Result<Tensor> {
    // exercise: gpt/masked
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
    // end exercise
}
