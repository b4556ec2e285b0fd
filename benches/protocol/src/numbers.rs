//! Random arrays of which any element can be computed alone.
//!
//! So the grader keeps no copy of an input, and a GPU makes its own with no transfer. The worker's
//! `arrays.cu` has the same function.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The bits of the NaN that fills an output before each call. Each half is a `float16` NaN.
pub const POISON: u32 = 0x7fc5_7fc5;

/// Numbers spread evenly over `-scale..scale`.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Numbers {
    /// What sets this array apart from all others.
    pub keys: [u32; 2],
    /// A power of two, so that scaling rounds nothing.
    pub scale: f32,
    /// How many random bits each has: 24 fill a `float32`, and 11 a `float16`.
    pub bits: u32,
}

impl Numbers {
    /// Returns the element at `index`.
    #[inline]
    pub fn at(self, index: usize) -> f32 {
        self.steps(index) as f32 * self.step()
    }

    /// Writes the elements from `start` on.
    pub fn fill(self, start: usize, values: &mut [f32]) {
        vectorised(|| {
            for (index, value) in values.iter_mut().enumerate() {
                *value = self.at(start + index);
            }
        });
    }

    /// Returns whether `values` are the first elements, bit for bit.
    pub fn matches(self, values: &[f32]) -> bool {
        let difference = |(index, value): (usize, &f32)| value.to_bits() ^ self.at(index).to_bits();
        vectorised(|| {
            values
                .iter()
                .enumerate()
                .map(difference)
                .fold(0, |all, bits| all | bits)
                == 0
        })
    }

    /// Returns the exact sum of the elements in `range`.
    pub fn sum(self, range: Range<usize>) -> f64 {
        let steps: i64 = vectorised(|| range.map(|index| i64::from(self.steps(index))).sum());
        steps as f64 * f64::from(self.step())
    }

    /// Returns the sum of each weight times an element: those at `start`, `start + stride` and on.
    pub fn dot(self, start: usize, stride: usize, weights: &[f64]) -> f64 {
        let term = |(index, weight)| f64::from(self.at(start + index * stride)) * weight;
        weights.iter().enumerate().map(term).sum()
    }

    #[inline]
    fn step(self) -> f32 {
        self.scale / (1 << (self.bits - 1)) as f32
    }

    #[inline]
    fn steps(self, index: usize) -> i32 {
        let mut bits = (index as u32)
            .wrapping_add(self.keys[0])
            .wrapping_mul(0x9e37_79b1);
        bits = (bits ^ bits >> 16 ^ self.keys[1]).wrapping_mul(0x85eb_ca6b);
        bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
        // Rounded, since cutting bits off would pull every sum downwards.
        ((bits as i32 >> (31 - self.bits)) + 1) >> 1
    }
}

/// Runs `job` with AVX2, if there is any. The sooner arrays are made, the more calls are timed.
#[inline(always)]
fn vectorised<T>(job: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(job: impl FnOnce() -> T) -> T {
            job()
        }
        // SAFETY: this processor has AVX2.
        return unsafe { with_avx2(job) };
    }
    job()
}
