//! One block of the transformer: tokens look at each other, and then each is worked on alone.

use super::projection::Projection;
use super::{Config, KvCache, self_attention};
use crate::nn::{LayerNorm, Module};
use crate::{Result, Tensor};

/// The standard deviation of GPT-2's first weights.
pub(super) const DEVIATION: f64 = 0.02;

pub(super) struct Block {
    heads: usize,
    attention_norm: LayerNorm,
    attention_in: Projection,
    attention_out: Projection,
    mlp_norm: LayerNorm,
    mlp_in: Projection,
    mlp_out: Projection,
}

impl Block {
    pub fn new(config: &Config) -> Result<Self> {
        let Config {
            width,
            layers,
            heads,
            ..
        } = *config;
        // Each block adds two terms to the same sum, so these start smaller in a deeper model.
        let summed = DEVIATION / (2.0 * layers as f64).sqrt();
        Ok(Self {
            heads,
            attention_norm: norm(config)?,
            attention_in: Projection::new(width, 3 * width, DEVIATION)?,
            attention_out: Projection::new(width, width, summed)?,
            mlp_norm: norm(config)?,
            mlp_in: Projection::new(width, 4 * width, DEVIATION)?,
            mlp_out: Projection::new(4 * width, width, summed)?,
        })
    }

    /// Takes and returns `[batch, tokens, width]`.
    pub fn forward(&self, x: &Tensor, cache: Option<&mut KvCache>) -> Result<Tensor> {
        let qkv = self
            .attention_in
            .forward(&self.attention_norm.forward(x)?)?;
        let x = x.add(
            self.attention_out
                .forward(&self_attention(&qkv, self.heads, cache)?)?,
        )?;
        let hidden = self
            .mlp_in
            .forward(&self.mlp_norm.forward(&x)?)?
            .gelu_with("tanh")?;
        x.add(self.mlp_out.forward(&hidden)?)
    }

    /// The layers, under their names in GPT-2's files.
    pub fn layers(&self) -> [(&'static str, &dyn Module); 6] {
        [
            ("ln_1", &self.attention_norm),
            ("attn.c_attn", &self.attention_in),
            ("attn.c_proj", &self.attention_out),
            ("ln_2", &self.mlp_norm),
            ("mlp.c_fc", &self.mlp_in),
            ("mlp.c_proj", &self.mlp_out),
        ]
    }

    /// The same layers, in the same order.
    pub fn layers_mut(&mut self) -> [&mut dyn Module; 6] {
        let Self {
            attention_norm,
            attention_in,
            attention_out,
            mlp_norm,
            mlp_in,
            mlp_out,
            ..
        } = self;
        [
            attention_norm,
            attention_in,
            attention_out,
            mlp_norm,
            mlp_in,
            mlp_out,
        ]
    }
}

pub(super) fn norm(config: &Config) -> Result<LayerNorm> {
    Ok(LayerNorm {
        eps: config.eps,
        ..LayerNorm::new(config.width)?
    })
}
