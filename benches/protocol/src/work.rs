//! What a kernel computes, and where its arrays lie.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A computation on contiguous arrays, with its sizes. They hold `float32` unless it says otherwise.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Work {
    /// `a + b`, of this length.
    Add(usize),
    /// `exp(a)`, of this length.
    Exp(usize),
    /// The sum of an array of this length.
    Sum(usize),
    /// The softmax of each row of `[rows, len]`.
    Softmax([usize; 2]),
    /// `[m, k] @ [k, n]`, given as `[m, n, k]`.
    Gemm([usize; 3]),
    /// The same in `float16`, summed in `float32`.
    HalfGemm([usize; 3]),
}

impl Work {
    /// Returns the lengths of the two inputs and of the output.
    pub fn lens(self) -> [usize; 3] {
        match self {
            Self::Add(len) => [len; 3],
            Self::Exp(len) => [len, 0, len],
            Self::Sum(len) => [len, 0, 1],
            Self::Softmax([rows, len]) => [rows * len, 0, rows * len],
            Self::Gemm([m, n, k]) | Self::HalfGemm([m, n, k]) => [m * k, k * n, m * n],
        }
    }

    /// Returns the bytes in an element.
    pub fn element_size(self) -> usize {
        if matches!(self, Self::HalfGemm(_)) {
            2
        } else {
            4
        }
    }

    /// Returns where a CPU kernel's three arrays lie in shared memory, counting elements.
    pub fn places(self) -> [Range<usize>; 3] {
        // Each starts on a cache line, and no two in the same set of the cache.
        const PAGE: usize = 1024;
        const STAGGER: usize = 20 * 16;
        let mut next = 0;
        self.lens().map(|len| {
            let start = next;
            next += len.next_multiple_of(PAGE) + STAGGER;
            start..start + len
        })
    }

    /// Returns the arithmetic of one call, counting an exponential as one operation.
    pub fn flops(self) -> f64 {
        match self {
            Self::Add(len) | Self::Exp(len) | Self::Sum(len) => len as f64,
            Self::Softmax([rows, len]) => 5.0 * (rows * len) as f64,
            Self::Gemm([m, n, k]) | Self::HalfGemm([m, n, k]) => 2.0 * (m * n) as f64 * k as f64,
        }
    }

    /// Returns the bytes moved by reading each input once and writing the output once.
    pub fn bytes(self) -> f64 {
        (self.lens().iter().sum::<usize>() * self.element_size()) as f64
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(len) | Self::Exp(len) | Self::Sum(len) => write!(f, "[{len}]"),
            Self::Softmax([rows, len]) => write!(f, "[{rows}, {len}]"),
            Self::Gemm([m, n, k]) | Self::HalfGemm([m, n, k]) => {
                write!(f, "[{m}, {k}] @ [{k}, {n}]")
            }
        }
    }
}

/// Evenly spaced runs of an output's elements.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Pick {
    /// Where the first run starts.
    pub first: usize,
    /// The step from one run's start to the next.
    pub step: usize,
    /// How many runs there are.
    pub count: usize,
    /// The length of each.
    pub width: usize,
}

impl Pick {
    /// Returns the positions of each run.
    pub fn runs(self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.count).map(move |run| self.first + run * self.step);
        starts.map(move |start| start..start + self.width)
    }
}
