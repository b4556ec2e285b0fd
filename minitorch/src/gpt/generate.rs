//! Writing text a token at a time.

use super::{Gpt, Sampling};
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
        let (length, context) = (prompt.len(), self.config().context);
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
            let next = no_grad(|| {
                let tokens = Tensor::from_slice(&tokens, &[1, tokens.len()])?;
                let logits = self.next_logits(&tokens.to_device(self.device())?, &mut caches)?;
                sampling.choose(&logits.select(0, 0)?, Tensor::rand(())?.item()?)
            });
            let goes_on = |token: &&i64| Some(**token) != self.config().end_token;
            unread = next.as_ref().ok().filter(goes_on).map(|&token| vec![token]);
            Some(next)
        });
        Ok(tokens.take(count))
    }
}
