//! The libraries that minitorch is compared with.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// Who does the work in another process.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Library {
    #[value(skip)]
    Torch,
    /// NumPy's BLAS.
    Numpy,
    /// torch.compile.
    Compile,
    /// PyTorch's work, replayed as a CUDA graph.
    Graph,
    /// candle, which cargo builds the first time.
    Candle,
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Torch => "PyTorch",
            Self::Numpy => "NumPy",
            Self::Compile => "torch.compile",
            Self::Graph => "PyTorch's graph",
            Self::Candle => "candle",
        })
    }
}
