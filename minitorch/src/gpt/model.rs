//! The whole model: from tokens to a logit for each token that might come next.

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
    /// A vector for each token of the vocabulary.
    tokens: Embedding,
    /// A vector for each position of the context.
    positions: Embedding,
    /// One for each layer.
    blocks: Vec<TransformerBlock>,
    /// Normalises the last block's output.
    norm: LayerNorm,
}

impl Gpt {
    /// Creates an untrained model on the CPU.
    ///
    /// The weights of the two tables are drawn by `normal`, with the standard deviation
    /// `DEVIATION`. Every block has parameters of its own. `block::norm` makes the last layer
    /// normalisation.
    pub fn new(config: Config) -> Result<Self> {
        config.check()?;
        // exercise: gpt/new-model
        let table = |rows| -> Result<Embedding> {
            let weight = normal([rows, config.width], DEVIATION)?;
            Ok(Embedding { weight })
        };
        let tokens = table(config.vocabulary)?;
        let positions = table(config.context)?;
        let mut blocks = Vec::new();
        for _ in 0..config.layers {
            blocks.push(TransformerBlock::new(&config)?);
        }
        Ok(Self {
            config,
            tokens,
            positions,
            blocks,
            norm: block::norm(&config)?,
        })
        // end exercise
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
    ///
    /// `tokens` is `[batch, tokens]`. Each block has its own cache, and all the caches hold the
    /// same number of tokens. Logits are computed for the last token only.
    pub fn next_logits(&self, tokens: &Tensor, caches: &mut [KvCache]) -> Result<Tensor> {
        ensure!(
            caches.len() == self.blocks.len(),
            Value,
            "got {} caches for {} blocks.\nMake them with `Gpt::caches`.",
            caches.len(),
            self.blocks.len()
        );
        // exercise: gpt/next-logits
        let start = caches[0].tokens();
        let mut x = self.embed(tokens, start)?;
        for (block, cache) in self.blocks.iter().zip(caches) {
            x = block.forward_cached(&x, Some(cache))?;
        }
        let last = x.select(1, -1)?;
        self.logits(&last)
        // end exercise
    }

    /// Turns `tokens`, `[batch, tokens]`, into the input of the first block,
    /// `[batch, tokens, width]`.
    ///
    /// Each vector is the sum of the token's row of one table and its position's row of the other.
    /// In every text of the batch, the first token is at the position `start`.
    pub fn embed(&self, tokens: &Tensor, start: usize) -> Result<Tensor> {
        let context = self.config.context;
        let room = context.saturating_sub(start);
        ensure!(
            matches!(tokens.sizes(), [_, count] if (1..=room).contains(count)),
            Value,
            "got tokens of sizes {:?}, after {start} cached ones.\n\
             Expected [batch, tokens], with at least 1 token, and at most {context} in all.",
            tokens.sizes()
        );
        // exercise: gpt/positions
        let of_tokens = self.tokens.forward(tokens)?;
        let of_positions = self.positions.weight.narrow(0, start, tokens.size(1)?)?;
        of_tokens + of_positions
        // end exercise
    }

    /// Turns the last block's output, `[..., width]`, into logits, `[..., vocabulary]`.
    ///
    /// `x` goes through the last layer normalisation. A token's logit is then the dot product with
    /// that token's row of the token table, so the table gets a gradient from here too.
    pub fn logits(&self, x: &Tensor) -> Result<Tensor> {
        // exercise: gpt/logits
        let normalized = self.norm.forward(x)?;
        normalized.linear(&self.tokens.weight, None)
        // end exercise
    }
}

impl Module for Gpt {
    parameters!(
        tokens as "transformer.wte",
        positions as "transformer.wpe",
        blocks as "transformer.h",
        norm as "transformer.ln_f",
    );

    /// Reads whole texts from position 0, with no cache, and returns logits for every token: those
    /// of the token that follows it.
    fn forward(&self, tokens: &Tensor) -> Result<Tensor> {
        // exercise: gpt/forward
        let mut x = self.embed(tokens, 0)?;
        for block in &self.blocks {
            x = block.forward(&x)?;
        }
        self.logits(&x)
        // end exercise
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
