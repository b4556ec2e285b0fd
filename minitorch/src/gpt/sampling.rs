//! Choosing a token by its logit.

use crate::{Result, Scalar, Tensor, ensure};

/// How the next token is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    temperature: f64,
    top_k: usize,
    top_p: f64,
}

impl Sampling {
    /// Always the likeliest token.
    pub const GREEDY: Self = Self {
        temperature: 1.0,
        top_k: 1,
        top_p: 1.0,
    };

    /// At random among the `top_k` likeliest. A `temperature` below 1 favours the likelier still more.
    pub fn new(temperature: f64, top_k: usize) -> Result<Self> {
        ensure!(
            (1e-6..=1e6).contains(&temperature) && top_k > 0,
            Value,
            "got a temperature of {temperature} and a top-k of {top_k}.\n\
             Expected a temperature from 1e-6 to 1e6, and a top-k of 1 or more; 1 is greedy."
        );
        Ok(Self {
            temperature,
            top_k,
            top_p: 1.0,
        })
    }

    /// Of the top k, keeps only the fewest tokens whose probabilities add up to `top_p`.
    pub fn top_p(self, top_p: f64) -> Result<Self> {
        ensure!(
            top_p > 0.0 && top_p <= 1.0,
            Value,
            "got a top-p of {top_p}.\nExpected more than 0, and at most 1, which keeps every token."
        );
        Ok(Self { top_p, ..self })
    }

    /// Chooses by `logits`, which is `[vocabulary]`, and by `draw`, from 0 up to 1.
    pub fn choose(&self, logits: &Tensor, draw: f64) -> Result<i64> {
        ensure!(
            logits.dim() == 1 && logits.numel() > 0,
            Runtime,
            "the logits have sizes {:?}.\nExpected [vocabulary].",
            logits.sizes()
        );
        let mut top_k = self.top_k.min(logits.numel());
        if self.top_p < 1.0 {
            let largest = logits.topk(top_k)?.0.to_scalars()?;
            let largest: Vec<f64> = largest.into_iter().map(Scalar::to).collect();
            top_k = nucleus_len(&largest, self.temperature, self.top_p);
        }
        match top_k {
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

/// Returns the smallest number of tokens, from the first on, whose probabilities add up to at least
/// `top_p`. If rounding leaves their sum short of that, it returns the number of all the tokens.
///
/// `logits` is not empty, and is sorted with the largest first. The probabilities are the softmax of
/// the logits, each divided by `temperature`. No step may overflow at a low temperature.
fn nucleus_len(logits: &[f64], temperature: f64, top_p: f64) -> usize {
    // exercise: gpt/top-p
    let mut weights = Vec::new();
    for logit in logits {
        weights.push(((logit - logits[0]) / temperature).exp());
    }
    let needed = top_p * weights.iter().sum::<f64>();
    let mut covered = 0.0;
    for (rank, weight) in weights.iter().enumerate() {
        covered += weight;
        if covered >= needed {
            return rank + 1;
        }
    }
    logits.len()
    // end exercise
}
