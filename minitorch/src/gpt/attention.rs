//! Causal multi-head self-attention.

use super::{KvCache, Projection};
use crate::nn::Module;
use crate::{DType, Result, Tensor, bail, parameters};

/// The layer in which tokens read from each other. The transformers library calls it
/// `GPT2Attention`.
#[derive(Debug)]
#[non_exhaustive]
pub struct MultiHeadAttention {
    /// How many heads the width is divided among.
    pub heads: usize,
    /// Makes a token's query, key and value: from `width` numbers to `3 * width`.
    pub qkv: Projection,
    /// Mixes the heads' results: from `width` numbers to `width`.
    pub output: Projection,
}

impl MultiHeadAttention {
    /// Applies `qkv`, [`self_attention`] and `output` to tokens that follow those in `cache`. Takes
    /// and returns `[batch, tokens, width]`.
    pub fn forward_cached(&self, x: &Tensor, cache: Option<&mut KvCache>) -> Result<Tensor> {
        // exercise: gpt/multi-head
        let qkv = self.qkv.forward(x)?;
        let attended = self_attention(&qkv, self.heads, cache)?;
        self.output.forward(&attended)
        // end exercise
    }
}

impl Module for MultiHeadAttention {
    parameters!(qkv as "c_attn", output as "c_proj");

    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        self.forward_cached(x, None)
    }
}

/// Lets each token attend to itself and to those before it, the cached ones included.
///
/// `qkv` is `[batch, tokens, 3 * width]`: each token's query, then its key, then its value. The
/// result is `[batch, tokens, width]`. [`by_heads`] divides the work among the heads, and
/// [`causal_attention`] does it. If there is a `cache`, the new keys and values are appended to
/// it, and the queries attend to all that it then holds.
pub fn self_attention(qkv: &Tensor, heads: usize, cache: Option<&mut KvCache>) -> Result<Tensor> {
    match *qkv.sizes() {
        [_, _, all] if all > 0 && all.is_multiple_of(heads.saturating_mul(3)) => {}
        _ => bail!(
            Runtime,
            "self_attention: qkv has sizes {:?}, for {heads} heads.\n\
             Expected [batch, tokens, 3 * width], with a width that the heads divide.",
            qkv.sizes()
        ),
    }
    // exercise: gpt/self-attention
    by_heads(qkv, heads, |query, key, value| match cache {
        Some(cache) => {
            let (keys, values) = cache.append(key, value)?;
            causal_attention(query, &keys, &values)
        }
        None => causal_attention(query, key, value),
    })
    // end exercise
}

/// Divides `qkv` among the heads, has them `attend`, and joins their results.
///
/// `qkv` is `[batch, tokens, 3 * width]`: the query, the key and the value in turn, and in each of
/// those one head's `size = width / heads` numbers after another's. `attend` takes the three as
/// `[batch, heads, tokens, size]`, and returns the same sizes. The result is
/// `[batch, tokens, width]`, again one head after another.
pub fn by_heads(
    qkv: &Tensor,
    heads: usize,
    attend: impl FnOnce(&Tensor, &Tensor, &Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    // exercise: gpt/heads
    let batch = qkv.size(0)?;
    let tokens = qkv.size(1)?;
    let width = qkv.size(2)? / 3;
    let parts = qkv
        .reshape([batch, tokens, 3, heads, width / heads])?
        .permute([2, 0, 3, 1, 4])?
        .unbind()?;
    let mixed = attend(&parts[0], &parts[1], &parts[2])?;
    mixed.transpose(1, 2)?.reshape([batch, tokens, width])
    // end exercise
}

/// Causal attention in which the queries belong to the last of the keys' tokens.
///
/// `query` is `[batch, heads, new, size]`, and `keys` and `values` are `[batch, heads, all, size]`,
/// with `new` at most `all`. Query `i` belongs to token `all - new + i`, and attends to the keys
/// up to and including that token's. The result has the sizes of `query`.
///
/// It makes one call of `scaled_dot_product_attention`, with the default scale. The two common
/// cases pass no mask tensor: if `new` is `all` it sets `is_causal`, and a single query needs
/// neither.
pub fn causal_attention(query: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
    // exercise: gpt/cached-mask
    let new = query.size(2)?;
    let all = keys.size(2)?;
    let attention = query.scaled_dot_product_attention_options(keys, values);
    // `is_causal` pairs the first query with the first key, which is right only with none cached.
    if new == all {
        return attention.is_causal(true).call();
    }
    if new == 1 {
        return attention.call();
    }
    let everywhere = Tensor::ones_with([new, all], DType::Bool, query.device())?;
    let may_look = everywhere.tril_with(all - new)?;
    attention.attn_mask(&may_look).call()
    // end exercise
}
