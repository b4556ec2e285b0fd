//! Checking that our result is PyTorch's, before anything is timed.

use anyhow::{Result, ensure};
use minitorch::{DType, Tensor};
use serde::Deserialize;

/// The result of this call is the one checked, so that a training step's update counts too.
pub const CHECKED_CALL: usize = 3;

/// About how many elements of a result are compared one by one.
pub const SAMPLES: usize = 4093;

/// Enough of a result to tell whether another is the same.
#[derive(Deserialize)]
pub struct Summary {
    sizes: Vec<usize>,
    /// Of all the elements.
    mean: f64,
    /// Evenly spaced elements.
    samples: Vec<f64>,
}

impl Summary {
    pub fn of(result: &Tensor) -> Result<Self> {
        let flat = result.detach()?.reshape([-1])?.to_dtype(DType::F32)?;
        let samples = flat.slice_with(0, None, None, flat.numel().div_ceil(SAMPLES))?;
        let samples = samples.to_dtype(DType::F64)?.contiguous()?.to_vec()?;
        let mean = flat.mean()?.to_dtype(DType::F64)?.item()?;
        Ok(Self {
            sizes: result.sizes().to_vec(),
            mean,
            samples,
        })
    }

    /// Allows each number an error of `tolerance` times its own size or a typical element's.
    pub fn check(&self, theirs: &Self, tolerance: f64) -> Result<()> {
        let (sizes, expected) = (&self.sizes, &theirs.sizes);
        ensure!(
            sizes == expected,
            "the result has sizes {sizes:?}, but PyTorch's {expected:?}."
        );
        let total: f64 = theirs.samples.iter().map(|sample| sample.abs()).sum();
        let typical = total / theirs.samples.len() as f64;
        let samples = self
            .samples
            .iter()
            .zip(&theirs.samples)
            .map(|pair| ("an element", pair));
        for (what, (got, expected)) in samples.chain([("the mean", (&self.mean, &theirs.mean))]) {
            let is_close = (got - expected).abs() <= tolerance * expected.abs().max(typical);
            ensure!(
                is_close,
                "{what} of the result is {got}, but {expected} in PyTorch's."
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_result_is_refused() {
        let summary = |size, mean, x| Summary {
            sizes: vec![size],
            mean,
            samples: vec![x],
        };
        let theirs = summary(2, 3.0, 1.0);
        assert!(summary(2, 3.0001, 1.00001).check(&theirs, 1e-4).is_ok());
        for (size, mean, x) in [
            (3, 3.0, 1.0),
            (2, 3.1, 1.0),
            (2, 3.0, 1.1),
            (2, 3.0, f64::NAN),
        ] {
            assert!(summary(size, mean, x).check(&theirs, 1e-4).is_err());
        }
    }
}
