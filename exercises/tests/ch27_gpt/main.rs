//! Chapter 27: the layers of GPT-2, the model, its files, generation and training.

#[path = "../support/device_arrays.rs"]
#[expect(dead_code, reason = "nothing is counted here")]
mod arrays;
#[path = "../../../minitorch/examples/train_gpt/batch.rs"]
mod batch;
#[path = "../support/fused.rs"]
mod fused;
#[path = "../support/cuda.rs"]
mod support;
#[path = "../../../minitorch/examples/train_gpt/trainer.rs"]
mod trainer;

mod accumulate;
mod append;
mod attention;
mod block;
mod cached_mask;
mod causal;
mod causal_kernel;
mod embedding;
mod forward;
mod generate;
mod heads;
mod held_out;
mod kv_cache;
mod launches;
mod layer_norm;
mod load;
mod logits;
mod loss;
mod masked;
mod mlp;
mod multi_head;
mod names;
mod new_block;
mod new_model;
mod next_logits;
mod next_token;
mod norm_backward;
mod norm_kernel;
mod passages;
mod positions;
mod projection;
mod reference;
mod safetensors;
mod sampling;
mod schedule;
mod self_attention;
mod softmax_backward;
mod tiny;
mod together;
mod top_p;
mod train_step;
mod training;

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

/// Returns the gradient at `x` of the dot product of `function(x)` and `grad`.
fn finite_differences(x: &[f64], grad: &[f64], function: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let moved = |at: usize, by: f64| -> f64 {
        let mut x = x.to_vec();
        x[at] += by;
        function(&x).iter().zip(grad).map(|(y, g)| y * g).sum()
    };
    (0..x.len())
        .map(|at| (moved(at, 1e-5) - moved(at, -1e-5)) / 2e-5)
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
