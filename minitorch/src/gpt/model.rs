//! The whole model: from tokens to a score for each token that might come next.

use super::block::{self, Block, DEVIATION};
use super::projection::normal;
use super::{Config, KvCache};
use crate::nn::{Embedding, LayerNorm, Module};
use crate::{Device, Result, Tensor, bail, ensure};

/// A language model. As a [`Module`] it takes `int64` tokens `[batch, tokens]`, and returns logits
/// `[batch, tokens, vocabulary]`.
pub struct Gpt {
    config: Config,
    tokens: Embedding,
    positions: Embedding,
    blocks: Vec<Block>,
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
                .map(|_| Block::new(&config))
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
            x = block.forward(&x, Some(cache))?;
        }
        self.score(&x.select(1, -1)?)
    }

    /// Adds to each token's vector that of its position, of which the first is `start`.
    fn embed(&self, tokens: &Tensor, start: usize) -> Result<Tensor> {
        let context = self.config.context;
        match *tokens.sizes() {
            [_, count] if count > 0 && count <= context.saturating_sub(start) => self
                .tokens
                .forward(tokens)?
                .add(self.positions.weight.narrow(0, start, count)?),
            _ => bail!(
                Value,
                "got tokens of sizes {:?}, after {start} cached ones.\n\
                 Expected [batch, tokens], with at least 1 token, and at most {context} in all.",
                tokens.sizes()
            ),
        }
    }

    /// A token's logit is the product with its own vector, so the table serves at both ends.
    fn score(&self, x: &Tensor) -> Result<Tensor> {
        self.norm.forward(x)?.linear(&self.tokens.weight, None)
    }
}

impl Module for Gpt {
    fn forward(&self, tokens: &Tensor) -> Result<Tensor> {
        let x = self.embed(tokens, 0)?;
        self.score(
            &self
                .blocks
                .iter()
                .try_fold(x, |x, block| block.forward(&x, None))?,
        )
    }

    fn named_parameters(&self) -> Vec<(String, Tensor)> {
        let mut layers: Vec<(String, &dyn Module)> = vec![
            ("wte".into(), &self.tokens),
            ("wpe".into(), &self.positions),
        ];
        for (index, block) in self.blocks.iter().enumerate() {
            layers.extend(
                block
                    .layers()
                    .map(|(name, layer)| (format!("h.{index}.{name}"), layer)),
            );
        }
        layers.push(("ln_f".into(), &self.norm));
        let parameters = layers.into_iter().flat_map(|(path, layer)| {
            let named = layer.named_parameters().into_iter();
            named.map(move |(name, parameter)| (format!("transformer.{path}.{name}"), parameter))
        });
        parameters.collect()
    }

    fn parameters_mut(&mut self) -> Vec<&mut Tensor> {
        let mut layers: Vec<&mut dyn Module> = vec![&mut self.tokens, &mut self.positions];
        layers.extend(self.blocks.iter_mut().flat_map(Block::layers_mut));
        layers.push(&mut self.norm);
        layers
            .into_iter()
            .flat_map(|layer| layer.parameters_mut())
            .collect()
    }
}
