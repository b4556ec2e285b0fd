//! What training a language model adds to an ordinary training loop.

use std::f64::consts::PI;

use super::Gpt;
use crate::nn::Module;
use crate::{Result, Tensor, ensure};

impl Gpt {
    /// Returns the mean cross-entropy of predicting each token of `texts` from those before it.
    ///
    /// `texts` is `[batch, tokens]`, on the model's device. A text's first token is never a target,
    /// and its last is never an input, so a text may be one token longer than the context.
    pub fn loss(&self, texts: &Tensor) -> Result<Tensor> {
        ensure!(
            matches!(*texts.sizes(), [_, count] if count >= 2),
            Value,
            "got texts of sizes {:?}.\nExpected [batch, tokens], with at least 2 tokens.",
            texts.sizes()
        );
        // exercise: gpt/loss
        let count = texts.size(1)? - 1;
        let inputs = texts.narrow(1, 0, count)?;
        let targets = texts.narrow(1, 1, count)?;
        let logits = self.forward(&inputs)?;
        let rows = logits.flatten_with(0, 1)?;
        rows.cross_entropy(&targets.flatten()?)
        // end exercise
    }
}

/// Returns the learning rate for `step`, which counts from 0 up to `steps`.
///
/// It is `peak` times two factors. The warm-up factor is `(step + 1) / warm_up_steps`, but at most
/// 1. The decay factor follows half a period of a cosine, from 1 at step 0 down to 0.1 at `steps`.
pub fn learning_rate(peak: f64, step: usize, warm_up_steps: usize, steps: usize) -> f64 {
    // exercise: gpt/schedule
    let warm_up = ((step + 1) as f64 / warm_up_steps as f64).min(1.0);
    let angle = PI * step as f64 / steps as f64;
    let decay = 0.55 + 0.45 * angle.cos();
    peak * warm_up * decay
    // end exercise
}
