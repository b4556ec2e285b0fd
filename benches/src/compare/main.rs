//! Times minitorch beside its peers: the same work on the same numbers, in one run.

mod check;
mod library;
mod measure;
mod memory;
mod peer;
mod report;
mod results;
mod run;
mod works;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use minitorch::Device;

use self::library::Library;
use self::results::Results;

/// Times minitorch beside its peers, having checked that its results agree with PyTorch's.
///
/// PYTHON names the interpreter that has PyTorch (default: python3). RAYON_NUM_THREADS and
/// MINITORCH_SIMD hold for all sides. The exit status is 1 if some work failed, and 2 if none could
/// start; a missed target is not a failure.
#[derive(Parser)]
struct Args {
    /// Run only the work whose name contains one of these.
    names: Vec<String>,
    /// Where to run: cpu, cuda or cuda:N.
    #[arg(long, default_value = "cpu")]
    device: Device,
    /// Measure only these parts. By default: all, or with NAMES the table alone.
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    only: Vec<Part>,
    /// Leave out peers that are slow to start.
    #[arg(long, value_delimiter = ',', value_name = "PEERS")]
    without: Vec<Library>,
    /// How many times each side is timed. The sweep and the threads take half as many.
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Write the results to this file too, as JSON, after each part.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print saved results, and measure nothing.
    #[arg(long, value_name = "FILE", exclusive = true)]
    show: Option<PathBuf>,
    /// Print JSON, for the run that started this one.
    #[arg(long, hide = true)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The machine's copy bandwidth and peak FLOP/s.
    Limits,
    /// The peak memory of a training loop.
    Memory,
    /// The usual sizes, beside their targets.
    Table,
    /// From a hundredth of the usual sizes to ten times them.
    Sweep,
    /// From one thread to all, on a CPU.
    Threads,
    /// The table again with every side held to AVX2, on a CPU that has AVX-512.
    Avx2,
}

impl Args {
    fn wants(&self, part: Part) -> bool {
        if self.only.is_empty() {
            self.names.is_empty() || part == Part::Table
        } else {
            self.only.contains(&part)
        }
    }
}

fn main() -> ExitCode {
    match compare(&Args::parse()) {
        Ok(results) if results.failures.is_empty() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn compare(args: &Args) -> Result<Results> {
    let results = args
        .show
        .as_deref()
        .map_or_else(|| run::run(args), Results::load)?;
    if args.json {
        println!("{}", serde_json::to_string(&results)?);
    } else {
        println!("{}", report::whole(&results));
    }
    Ok(results)
}
