//! The project: a dispatch mode that counts FLOPs. `interface.rs` is the specification.

mod formulas;
mod interface;
mod my_counter;
mod nesting;
mod report;
mod roofline;

use exercises::{Case, random_f32};
use interface::FlopCounter;
use minitorch::{Result, Tensor};

fn random(sizes: &[usize]) -> Tensor {
    Tensor::from_slice(&random_f32(24, sizes.iter().product()), sizes).unwrap()
}

/// Calls `mm` with `10 * k` FLOPs.
fn mm(k: usize) -> Result<()> {
    random(&[1, k]).mm(&random(&[k, 5])).map(drop)
}

/// Fails unless the section at `path` has just these counts, which are in alphabetical order.
#[track_caller]
fn require_counts(case: &Case, counter: &dyn FlopCounter, path: &str, expected: &[(&str, u64)]) {
    let counts = counter.by_operator(path);
    let got = counts.iter().map(|(name, &flops)| (name.as_str(), flops));
    case.equal((path, expected.to_vec()), (path, got.collect()));
}
