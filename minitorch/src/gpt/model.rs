//! The whole model: from tokens to a score for each token that might come next.

use std::fmt;

use super::block::{self, DEVIATION, TransformerBlock};
use super::projection::normal;
use super::{Config, KvCache};
use crate::nn::{Embedding, LayerNorm, Module};
use crate::{Device, Result, Tensor, ensure, parameters};

/// A language model. As a [`Module`] it takes `int64` tokens `[batch, tokens]`, and returns logits
/// `[batch, tokens, vocabulary]`.
///
/// ```
/// use minitorch::gpt::{Config, Gpt, Sampling};
///
/// let mut config = Config::default();
/// config.vocabulary = 50;
/// config.width = 24;
/// config.layers = 1;
/// let model = Gpt::new(config)?;
/// let tokens = model.generate(&[7, 8], 3, Sampling::GREEDY)?;
/// assert_eq!(tokens.collect::<minitorch::Result<Vec<_>>>()?.len(), 3);
/// # Ok::<(), minitorch::Error>(())
/// ```
pub struct Gpt {
    config: Config,
    tokens: Embedding,
    positions: Embedding,
    blocks: Vec<TransformerBlock>,
    norm: LayerNorm,
}

impl Gpt {
    /// Creates an untrained model on the CPU.
    pub fn new(config: Config) -> Result<Self> {
        config.check()?;
        let table =
            |rows| normal([rows, config.width], DEVIATION).map(|weight| Embedding { weight });
        Ok(Self {
            config,
            tokens: table(config.vocabulary)?,
            positions: table(config.context)?,
            blocks: (0..config.layers)
                .map(|_| TransformerBlock::new(&config))
                .collect::<Result<_>>()?,
            norm: block::norm(&config)?,
        })
    }

    /// Returns its sizes.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Returns where its parameters are.
    pub fn device(&self) -> Device {
        self.tokens.weight.device()
    }

    /// Returns an empty cache for each block, with room for `capacity` tokens.
    pub fn caches(&self, capacity: usize) -> Vec<KvCache> {
        self.blocks
            .iter()
            .map(|_| KvCache::new(capacity.min(self.config.context)))
            .collect()
    }

    /// Reads `tokens`, which follow those in `caches`, and returns the logits of what comes after
    /// them: `[batch, vocabulary]`.
    pub fn next_logits(&self, tokens: &Tensor, caches: &mut [KvCache]) -> Result<Tensor> {
        ensure!(
            caches.len() == self.blocks.len(),
            Value,
            "got {} caches for {} blocks.\nMake them with `Gpt::caches`.",
            caches.len(),
            self.blocks.len()
        );
        let mut x = self.embed(tokens, caches[0].tokens())?;
        for (block, cache) in self.blocks.iter().zip(caches) {
            x = block.forward_cached(&x, Some(cache))?;
        }
        self.score(&x.select(1, -1)?)
    }

    /// Adds to each token's vector that of its position, of which the first is `start`.
    fn embed(&self, tokens: &Tensor, start: usize) -> Result<Tensor> {
        let context = self.config.context;
        let room = context.saturating_sub(start);
        ensure!(
            matches!(tokens.sizes(), [_, count] if (1..=room).contains(count)),
            Value,
            "got tokens of sizes {:?}, after {start} cached ones.\n\
             Expected [batch, tokens], with at least 1 token, and at most {context} in all.",
            tokens.sizes()
        );
        let of_tokens = self.tokens.forward(tokens)?;
        let of_positions = self.positions.weight.narrow(0, start, tokens.size(1)?)?;
        of_tokens + of_positions
    }

    /// A token's logit is the product with its own vector, so the table serves at both ends.
    fn score(&self, x: &Tensor) -> Result<Tensor> {
        self.norm.forward(x)?.linear(&self.tokens.weight, None)
    }
}

impl Module for Gpt {
    parameters!(
        tokens as "transformer.wte",
        positions as "transformer.wpe",
        blocks as "transformer.h",
        norm as "transformer.ln_f",
    );

    fn forward(&self, tokens: &Tensor) -> Result<Tensor> {
        let mut x = self.embed(tokens, 0)?;
        for block in &self.blocks {
            x = block.forward(&x)?;
        }
        self.score(&x)
    }
}

impl fmt::Debug for Gpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gpt")
            .field("config", &self.config)
            .field("device", &self.device())
            .finish_non_exhaustive()
    }
}
