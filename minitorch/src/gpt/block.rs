//! One block of the transformer: self-attention, then a feed-forward network on each token.

use super::{Config, KvCache, Mlp, MultiHeadAttention, Projection};
use crate::nn::{LayerNorm, Module};
use crate::{Result, Tensor, parameters};

/// The standard deviation of GPT-2's first weights.
pub(super) const DEVIATION: f64 = 0.02;

/// The unit that a transformer repeats. The transformers library calls it `GPT2Block`.
#[derive(Debug)]
#[non_exhaustive]
pub struct TransformerBlock {
    /// Normalises the input of `attention`.
    pub attention_norm: LayerNorm,
    /// The first sublayer.
    pub attention: MultiHeadAttention,
    /// Normalises the input of `mlp`.
    pub mlp_norm: LayerNorm,
    /// The second sublayer.
    pub mlp: Mlp,
}

impl TransformerBlock {
    /// Creates an untrained block on the CPU. The fields of [`MultiHeadAttention`] and [`Mlp`] give
    /// the sizes of the four projections, and the function `norm` makes a layer normalisation.
    ///
    /// The projections' weights have the standard deviation `DEVIATION`. For the two called
    /// `output` it is divided by `sqrt(2 * layers)`, because the model adds up `2 * layers` such
    /// outputs.
    pub fn new(config: &Config) -> Result<Self> {
        // exercise: gpt/new-block
        let width = config.width;
        let output_deviation = DEVIATION / (2.0 * config.layers as f64).sqrt();
        let attention = MultiHeadAttention {
            heads: config.heads,
            qkv: Projection::new(width, 3 * width, DEVIATION)?,
            output: Projection::new(width, width, output_deviation)?,
        };
        let mlp = Mlp {
            hidden: Projection::new(width, 4 * width, DEVIATION)?,
            output: Projection::new(4 * width, width, output_deviation)?,
        };
        Ok(Self {
            attention_norm: norm(config)?,
            attention,
            mlp_norm: norm(config)?,
            mlp,
        })
        // end exercise
    }

    /// Like [`forward`](Module::forward), for tokens that follow those in `cache`.
    ///
    /// The two sublayers run in turn, each with a residual connection: it reads a normalised copy
    /// of the current vectors, and its output is added to the vectors as they were before the
    /// normalisation. `x` is not written to.
    pub fn forward_cached(&self, x: &Tensor, cache: Option<&mut KvCache>) -> Result<Tensor> {
        // exercise: gpt/block
        let normalized = self.attention_norm.forward(x)?;
        let attended = self.attention.forward_cached(&normalized, cache)?;
        let x = (x + attended)?;

        let normalized = self.mlp_norm.forward(&x)?;
        let transformed = self.mlp.forward(&normalized)?;
        x + transformed
        // end exercise
    }
}

impl Module for TransformerBlock {
    // The names are those in GPT-2's files.
    parameters!(
        attention_norm as "ln_1",
        attention as "attn",
        mlp_norm as "ln_2",
        mlp,
    );

    /// Takes and returns `[batch, tokens, width]`.
    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        self.forward_cached(x, None)
    }
}

/// Creates a layer normalisation with the width and the `eps` of `config`.
pub(super) fn norm(config: &Config) -> Result<LayerNorm> {
    Ok(LayerNorm {
        eps: config.eps,
        ..LayerNorm::new(config.width)?
    })
}
