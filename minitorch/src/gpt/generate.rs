//! Writing text a token at a time.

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
    ) -> Result<impl Iterator<Item = Result<i64>> + use<'_>> {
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

        let mut caches = self.caches(length + count);
        let mut unread = Some(prompt.to_vec());
        let tokens = std::iter::from_fn(move || {
            let tokens = unread.take()?;
            let next = no_grad(|| self.next_token(&tokens, &mut caches, sampling));
            if let Ok(token) = next
                && Some(token) != self.config().end_token
            {
                unread = Some(vec![token]);
            }
            Some(next)
        });
        Ok(tokens.take(count))
    }

    fn next_token(
        &self,
        unread: &[i64],
        caches: &mut [KvCache],
        sampling: Sampling,
    ) -> Result<i64> {
        let tokens = Tensor::from_slice(unread, &[1, unread.len()])?.to_device(self.device())?;
        let logits = self.next_logits(&tokens, caches)?.select(0, 0)?;
        let draw = Tensor::rand(())?.item()?;
        sampling.choose(&logits, draw)
    }
}
