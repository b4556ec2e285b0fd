//! One block of the transformer: self-attention, then a feed-forward network on each token.

use super::projection::Projection;
use super::{Config, KvCache, self_attention};
use crate::nn::{LayerNorm, Module};
use crate::{Result, Tensor, parameters};

/// The standard deviation of GPT-2's first weights.
pub(super) const DEVIATION: f64 = 0.02;

pub(super) struct TransformerBlock {
    heads: usize,
    attention_norm: LayerNorm,
    attention_in: Projection,
    attention_out: Projection,
    mlp_norm: LayerNorm,
    mlp_in: Projection,
    mlp_out: Projection,
}

impl TransformerBlock {
    pub fn new(config: &Config) -> Result<Self> {
        let width = config.width;
        // Each block adds two terms to the same sum, so these start smaller in a deeper model.
        let summed = DEVIATION / (2.0 * config.layers as f64).sqrt();
        Ok(Self {
            heads: config.heads,
            attention_norm: norm(config)?,
            attention_in: Projection::new(width, 3 * width, DEVIATION)?,
            attention_out: Projection::new(width, width, summed)?,
            mlp_norm: norm(config)?,
            mlp_in: Projection::new(width, 4 * width, DEVIATION)?,
            mlp_out: Projection::new(4 * width, width, summed)?,
        })
    }

    /// Like [`forward`](Module::forward), for tokens that follow those in `cache`.
    pub fn forward_cached(&self, x: &Tensor, cache: Option<&mut KvCache>) -> Result<Tensor> {
        let normalized = self.attention_norm.forward(x)?;
        let qkv = self.attention_in.forward(&normalized)?;
        let attended = self_attention(&qkv, self.heads, cache)?;
        let x = (x + self.attention_out.forward(&attended)?)?;

        let normalized = self.mlp_norm.forward(&x)?;
        let hidden = self.mlp_in.forward(&normalized)?.gelu_with("tanh")?;
        x + self.mlp_out.forward(&hidden)?
    }
}

impl Module for TransformerBlock {
    // The names are those in GPT-2's files.
    parameters!(
        attention_norm as "ln_1",
        attention_in as "attn.c_attn",
        attention_out as "attn.c_proj",
        mlp_norm as "ln_2",
        mlp_in as "mlp.c_fc",
        mlp_out as "mlp.c_proj",
    );

    /// Takes and returns `[batch, tokens, width]`.
    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        self.forward_cached(x, None)
    }
}

pub(super) fn norm(config: &Config) -> Result<LayerNorm> {
    Ok(LayerNorm {
        eps: config.eps,
        ..LayerNorm::new(config.width)?
    })
}
