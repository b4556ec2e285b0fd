//! What a run found, as it is saved.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use minitorch_worker::limits::Limits;
use serde::{Deserialize, Serialize};

use crate::library::Library;

/// The version of the saved file.
pub const FORMAT: u32 = 1;

/// One run, on one device. A part that was not measured is empty.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    pub format: u32,
    /// The hardware, and how much of it was used.
    pub machine: String,
    /// The peers' versions.
    pub software: String,
    pub rounds: u8,
    pub limits: Option<Limits>,
    pub table: Vec<Row>,
    pub sweep: Grid,
    pub threads: Grid,
    pub avx2: Option<Box<Results>>,
    pub memory: Option<Memory>,
    /// What this machine could not run, and why.
    pub skipped: Vec<String>,
    /// What gave an error or a wrong result.
    pub failures: Vec<String>,
}

/// The times of one piece of work.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub amount: Amount,
    /// Whether its ratio counts towards the geometric mean.
    pub in_mean: bool,
    pub ours: Timing,
    pub rivals: Vec<(Rival, Timing)>,
}

/// How much one call does, from which its speed follows.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Amount {
    /// It must read and write these bytes, which is what limits it.
    Traffic { bytes: usize, flops: usize },
    /// It is a matrix product.
    Arithmetic { bytes: usize, flops: usize },
    /// Its time is what matters.
    Call,
}

/// A peer, and the ratio to it that we should reach.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Rival {
    pub library: Library,
    pub target: Option<f64>,
}

/// The time of one call.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing {
    /// The median of the rounds.
    pub seconds: f64,
    /// Half their interquartile range, as a share of the median.
    pub spread: f64,
}

/// Each piece of work under several conditions.
#[derive(Default, Serialize, Deserialize)]
pub struct Grid {
    pub columns: Vec<String>,
    /// A name, and a row for each column where it could run.
    pub lines: Vec<(String, Vec<Option<Row>>)>,
}

/// The most bytes that a training loop had taken, after each of `steps`.
#[derive(Serialize, Deserialize)]
pub struct Memory {
    pub name: String,
    pub steps: [usize; 2],
    pub ours: [usize; 2],
    pub torch: [usize; 2],
}

impl Row {
    /// Returns our speed over that of the fastest peer.
    pub fn least_ratio(&self) -> f64 {
        let seconds = self.rivals.iter().map(|(_, timing)| timing.seconds);
        seconds.fold(f64::INFINITY, f64::min) / self.ours.seconds
    }
}

impl Results {
    pub fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path);
        let text = text.with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&text).with_context(|| format!("cannot show {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        const FOREIGN: &str = "expected a file that `compare --save` wrote";
        let Header { format } = serde_json::from_str(text).context(FOREIGN)?;
        ensure!(
            format <= FORMAT,
            "it has format {format}, and this version reads up to {FORMAT}. Update minitorch."
        );
        serde_json::from_str(text).context(FOREIGN)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string(self)? + "\n";
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
    }
}
