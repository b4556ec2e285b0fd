//! Choosing a token by its logit.

use crate::{Result, Tensor, ensure};

/// How the next token is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    temperature: f64,
    top_k: usize,
}

impl Sampling {
    /// Always the likeliest token.
    pub const GREEDY: Self = Self {
        temperature: 1.0,
        top_k: 1,
    };

    /// At random among the `top_k` likeliest. A `temperature` below 1 favours the likelier still more.
    pub fn new(temperature: f64, top_k: usize) -> Result<Self> {
        ensure!(
            (1e-6..=1e6).contains(&temperature) && top_k > 0,
            Value,
            "got a temperature of {temperature} and a top-k of {top_k}.\n\
             Expected a temperature from 1e-6 to 1e6, and a top-k of 1 or more; 1 is greedy."
        );
        Ok(Self { temperature, top_k })
    }

    /// Chooses by `logits`, which is `[vocabulary]`, and by `draw`, from 0 up to 1.
    pub fn choose(&self, logits: &Tensor, draw: f64) -> Result<i64> {
        ensure!(
            logits.dim() == 1 && logits.numel() > 0,
            Runtime,
            "the logits have sizes {:?}.\nExpected [vocabulary].",
            logits.sizes()
        );
        match self.top_k.min(logits.numel()) {
            1 => logits.argmax(0)?.item(),
            top_k => sample(logits, self.temperature, top_k, draw),
        }
    }
}

/// Returns the index of one of the `top_k` largest `logits`, which have any floating-point dtype.
///
/// Their probabilities are the softmax of those logits alone, each divided by `temperature`. Lay
/// the probabilities end to end from 0, the largest first, and take the one in which `draw` falls.
/// An interval includes its start, but not its end. If rounding leaves their sum short of `draw`,
/// take the last. `logits` is `[vocabulary]`, and has at least `top_k` elements.
fn sample(logits: &Tensor, temperature: f64, top_k: usize, draw: f64) -> Result<i64> {
    // exercise: gpt/sampling
    let (largest, tokens) = logits.topk(top_k)?;
    let ends = largest.div(temperature)?.softmax(0)?.cumsum(0)?;
    let passed: i64 = ends.le(draw)?.sum()?.item()?;
    tokens.select(0, passed.min(top_k as i64 - 1))?.item()
    // end exercise
}
