//! Autoregressive generation: writing text a token at a time.

use super::{Gpt, KvCache, Sampling};
use crate::{Result, Tensor, ensure, no_grad};

impl Gpt {
    /// Continues `prompt` by up to `count` tokens, each computed as it is asked for. It stops after
    /// the end token, or an error.
    pub fn generate(
        &self,
        prompt: &[i64],
        count: usize,
        sampling: Sampling,
    ) -> Result<Generation<'_>> {
        let length = prompt.len();
        let context = self.config().context;
        ensure!(
            length > 0,
            Value,
            "the prompt is empty.\nGive the model some text to continue."
        );
        ensure!(
            length < context,
            Value,
            "the prompt has {length} tokens, and the model's context holds {context}.\n\
             Shorten the prompt."
        );
        ensure!(
            count <= context - length,
            Value,
            "{count} tokens do not fit after a prompt of {length}, in a context of {context}.\n\
             Ask for at most {}.",
            context - length
        );

        Ok(Generation {
            model: self,
            sampling,
            caches: self.caches(length + count),
            unread: prompt.to_vec(),
            remaining: count,
        })
    }

    /// Reads the tokens `unread` of one text, which follow those in `caches`, and chooses the next.
    ///
    /// The model runs on its own device, inside [`no_grad`](crate::no_grad). `sampling` chooses,
    /// and its draw is one number from `Tensor::rand` on the CPU.
    pub fn next_token(
        &self,
        unread: &[i64],
        caches: &mut [KvCache],
        sampling: Sampling,
    ) -> Result<i64> {
        // exercise: gpt/next-token
        let tokens = Tensor::from_slice(unread, &[1, unread.len()])?;
        let tokens = tokens.to_device(self.device())?;
        let logits = no_grad(|| self.next_logits(&tokens, caches))?;
        let draw = Tensor::rand(())?.item()?;
        sampling.choose(&logits.select(0, 0)?, draw)
        // end exercise
    }
}

/// A text that is being written. See [`Gpt::generate`].
#[derive(Debug)]
pub struct Generation<'a> {
    model: &'a Gpt,
    sampling: Sampling,
    caches: Vec<KvCache>,
    /// The tokens of the text that are not in the caches yet. At first they are the prompt.
    unread: Vec<i64>,
    /// How many more tokens may be returned.
    remaining: usize,
}

impl Iterator for Generation<'_> {
    type Item = Result<i64>;

    /// Computes one token with [`Gpt::next_token`], and prepares for the call after this one.
    ///
    /// It returns `None`, and computes nothing, once `remaining` is 0. The `end_token` of the
    /// model's `config()` is returned like any other, and so is an error, but either is the last
    /// item.
    fn next(&mut self) -> Option<Result<i64>> {
        // exercise: gpt/generate
        if self.remaining == 0 {
            return None;
        }
        let model = self.model;
        let next = model.next_token(&self.unread, &mut self.caches, self.sampling);
        match next {
            Ok(token) if Some(token) != model.config().end_token => {
                self.unread = vec![token];
                self.remaining -= 1;
            }
            _ => self.remaining = 0,
        }
        Some(next)
        // end exercise
    }
}
