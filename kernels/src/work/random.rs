//! Random numbers.

use super::{Dense, Memory};
use crate::Result;

/// What to draw from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Distribution {
    /// Uniform from `low` up to but not including `high`.
    Uniform {
        /// The least value.
        low: f64,
        /// The bound above.
        high: f64,
    },
    /// Normal.
    Normal {
        /// The mean.
        mean: f64,
        /// The standard deviation.
        std: f64,
    },
}

/// Fills `len` elements from the device's generator.
#[derive(Debug)]
pub struct Random<Out> {
    /// What to draw from.
    pub distribution: Distribution,
    /// How many numbers to draw.
    pub len: usize,
    /// The output: `float32` or `float64`, or on the CPU a half too.
    pub out: Dense<Out>,
}

impl<Out: Memory> Random<Out> {
    /// Checks the output's bounds.
    pub fn check(&self) -> Result<()> {
        self.out.check(self.out.dtype, &[self.len])
    }
}
