//! Chapter 27: the layers of GPT-2, its cache, its files, and choosing a token.

#[path = "../support/device_arrays.rs"]
#[expect(dead_code, reason = "nothing is counted here")]
mod arrays;
#[path = "../support/fused.rs"]
mod fused;
#[path = "../support/cuda.rs"]
mod support;

mod causal;
mod causal_kernel;
mod embedding;
mod heads;
mod kv_cache;
mod launches;
mod layer_norm;
mod norm_kernel;
mod safetensors;
mod sampling;
mod together;

use std::path::PathBuf;

use exercises::random_f64;
use minitorch::Tensor;

fn numbers(x: &Tensor) -> Vec<f64> {
    x.to_scalars()
        .unwrap()
        .into_iter()
        .map(|value| value.to())
        .collect()
}

fn random(seed: u64, sizes: &[usize]) -> Tensor {
    Tensor::from_slice(&random_f64(seed, sizes.iter().product()), sizes).unwrap()
}

fn softmax(scores: &[f64]) -> Vec<f64> {
    let largest = scores.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = scores.iter().map(|score| (score - largest).exp()).sum();
    scores
        .iter()
        .map(|score| (score - largest).exp() / total)
        .collect()
}

/// A folder for this test alone, which is removed with it.
struct Scratch(PathBuf);

impl Scratch {
    fn new() -> Self {
        let name = format!("minitorch-{}-{:x}", std::process::id(), fastrand::u64(..));
        let folder = std::env::temp_dir().join(name);
        std::fs::create_dir(&folder).unwrap();
        Self(folder)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _only_litter = std::fs::remove_dir_all(&self.0);
    }
}
