//! Causal self-attention with several heads.

use super::KvCache;
use crate::{DType, Result, Tensor, bail};

/// Lets each token look at itself and at those before it, the cached ones included.
///
/// `qkv` is `[batch, tokens, 3 * width]`: each token's query, then its key, then its value. The
/// result is `[batch, tokens, width]`. The new keys and values are added to `cache`.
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
    by_heads(qkv, heads, |query, key, value| match cache {
        Some(cache) => {
            let (keys, values) = cache.append(key, value)?;
            look_back(query, &keys, &values)
        }
        None => look_back(query, key, value),
    })
}

/// Divides `qkv` among the heads, has them `attend`, and joins their results.
///
/// `qkv` is `[batch, tokens, 3 * width]`: the query, the key and the value in turn, and in each of
/// those one head's `size = width / heads` numbers after another's. `attend` takes the three as
/// `[batch, heads, tokens, size]`, and returns the same sizes. The result is
/// `[batch, tokens, width]`, again one head after another.
fn by_heads(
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

/// Attention in which the queries belong to the last of the keys' tokens.
fn look_back(query: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
    let (new, all) = (query.size(2)?, keys.size(2)?);
    // `is_causal` pairs the first query with the first key, which is right only with none cached.
    let mask = (1 < new && new < all)
        .then(|| Tensor::ones_with([new, all], DType::Bool, query.device())?.tril_with(all - new))
        .transpose()?;
    query
        .scaled_dot_product_attention_options(keys, values)
        .attn_mask(mask.as_ref())
        .is_causal(new == all)
        .call()
}
