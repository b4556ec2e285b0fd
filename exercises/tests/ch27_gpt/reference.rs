//! The model's layers in `f64`, an element at a time, and parameters that hide no mistake.

use minitorch::gpt::{Config, Gpt, Projection, TransformerBlock};
use minitorch::nn::{LayerNorm, Module};
use minitorch::{DType, Result, Tensor, no_grad};

use crate::{numbers, random, softmax};

pub const WIDTH: usize = 6;
pub const HEADS: usize = 2;

/// A vocabulary of 11, a context of 9 and 2 layers.
pub fn config() -> Config {
    Config::new(11, 9, WIDTH, 2, HEADS)
}

/// A new layer's biases are 0 and its scales 1, which would hide their misuse.
fn scrambled<M: Module>(module: M) -> Result<M> {
    for (parameter, seed) in module.parameters().iter().zip(10..) {
        no_grad(|| parameter.copy_(&(random(seed, parameter.sizes()) / 2)?))?;
    }
    Ok(module)
}

pub fn block() -> Result<TransformerBlock> {
    scrambled(TransformerBlock::new(&config())?)
}

pub fn model() -> Result<Gpt> {
    scrambled(Gpt::new(config())?)
}

pub fn parameter(module: &dyn Module, name: &str) -> Tensor {
    let mut named = module.named_parameters().into_iter();
    named.find(|(it, _)| it == name).unwrap().1
}

/// One text of `count` tokens, as it enters a block.
pub fn vectors(count: usize) -> Result<Tensor> {
    random(1, &[1, count, WIDTH]).to_dtype(DType::F32)
}

pub fn deviation(x: &Tensor) -> f64 {
    (numbers(x).iter().map(|x| x * x).sum::<f64>() / x.numel() as f64).sqrt()
}

pub fn sum(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

pub fn project(layer: &Projection, x: &[f64]) -> Vec<f64> {
    let weight = numbers(&layer.weight);
    let bias = numbers(&layer.bias);
    let mut result = Vec::new();
    for row in x.chunks(weight.len() / bias.len()) {
        for (output, start) in bias.iter().enumerate() {
            let column = weight[output..].iter().step_by(bias.len());
            result.push(start + row.iter().zip(column).map(|(x, w)| x * w).sum::<f64>());
        }
    }
    result
}

pub fn standardized(row: &[f64], eps: f64) -> Vec<f64> {
    let mean = row.iter().sum::<f64>() / row.len() as f64;
    let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / row.len() as f64;
    row.iter()
        .map(|x| (x - mean) / (variance + eps).sqrt())
        .collect()
}

pub fn scale_and_shift(weight: &Tensor, bias: &Tensor, x: &[f64]) -> Vec<f64> {
    let weight = numbers(weight);
    let bias = numbers(bias);
    let rows = x.chunks(WIDTH).flat_map(|row| standardized(row, 1e-5));
    let elements = rows.enumerate();
    elements
        .map(|(at, x)| x * weight[at % WIDTH] + bias[at % WIDTH])
        .collect()
}

pub fn normalize(layer: &LayerNorm, x: &[f64]) -> Vec<f64> {
    scale_and_shift(&layer.weight, &layer.bias, x)
}

/// Attention for one text, a head and a token at a time.
pub fn attention(qkv: &[f64], heads: usize, size: usize) -> Vec<f64> {
    let part = |token: usize, which: usize, head: usize| {
        &qkv[((token * 3 + which) * heads + head) * size..][..size]
    };
    let mut result = Vec::new();
    for token in 0..qkv.len() / (3 * heads * size) {
        for head in 0..heads {
            let score = |other| {
                let pairs = part(token, 0, head).iter().zip(part(other, 1, head));
                pairs.map(|(query, key)| query * key).sum::<f64>() / (size as f64).sqrt()
            };
            let weights = softmax(&(0..=token).map(score).collect::<Vec<_>>());
            result.extend((0..size).map(|at| {
                (0..=token)
                    .map(|other| weights[other] * part(other, 2, head)[at])
                    .sum::<f64>()
            }));
        }
    }
    result
}

pub fn attention_sublayer(block: &TransformerBlock, x: &[f64]) -> Vec<f64> {
    let qkv = project(&block.attention.qkv, x);
    project(
        &block.attention.output,
        &attention(&qkv, HEADS, WIDTH / HEADS),
    )
}

pub fn mlp_sublayer(block: &TransformerBlock, x: &[f64]) -> Vec<f64> {
    let mut hidden = project(&block.mlp.hidden, x);
    for x in &mut hidden {
        let inner = (2.0 / std::f64::consts::PI).sqrt() * (*x + 0.044715 * x.powi(3));
        *x *= 0.5 * (1.0 + inner.tanh());
    }
    project(&block.mlp.output, &hidden)
}
