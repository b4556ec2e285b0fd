//! Chapter 24's milestone: profile a training step, without your cache and with it.

#[path = "support/cli.rs"]
mod cli;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use cli::Outcome;
use minitorch::cuda::{self, Graph};
use minitorch::nn::{Linear, Module, ReLU, Sequential};
use minitorch::optim::{Optimizer, Sgd};
use minitorch::profiler::{label, profile};
use minitorch::{Device, Result, Tensor, memory};

const USAGE: &str = "\
Profiles a step of training a network, without the allocator's cache and with it.

  --device DEVICE  cpu, cuda or cuda:N (default: cpu)
  --batch N        images in a batch (default: 256)
  --hidden N       the width of the hidden layer (default: 2048)
  --trace FILE     write the step's timeline there, for Perfetto or chrome://tracing";

const PIXELS: usize = 784;
const CLASSES: usize = 10;
const STEPS: u32 = 20;

struct Options {
    device: Device,
    batch: usize,
    hidden: usize,
    trace: Option<PathBuf>,
}

fn main() -> ExitCode {
    cli::main(USAGE, parse, run)
}

fn parse(args: &mut pico_args::Arguments) -> Outcome<Options> {
    Ok(Options {
        device: args.opt_value_from_str("--device")?.unwrap_or_default(),
        batch: args.opt_value_from_str("--batch")?.unwrap_or(256),
        hidden: args.opt_value_from_str("--hidden")?.unwrap_or(2048),
        trace: args.opt_value_from_str("--trace")?,
    })
}

fn run(
    &Options {
        device,
        batch,
        hidden,
        ref trace,
    }: &Options,
) -> Outcome {
    if device == Device::Meta {
        return Err(format!("{device} has no memory.\nChoose cpu or cuda.").into());
    }
    let mut network = Sequential::new()
        .then(Linear::new(PIXELS, hidden)?)
        .then(ReLU)
        .then(Linear::new(hidden, CLASSES)?);
    network.to_device(device)?;
    let mut optimizer = Optimizer::new(network.parameters(), 0.01, Sgd::default())?;
    let images = Tensor::rand([batch, PIXELS])?.to_device(device)?;
    let classes = Tensor::randperm(batch)?
        .remainder(CLASSES as i64)?
        .to_device(device)?;
    let mut step = || {
        optimizer.zero_grad();
        let loss = label("forward", || {
            network.forward(&images)?.cross_entropy(&classes)
        })?;
        label("backward", || loss.backward())?;
        label("optimiser", || optimizer.step())
    };

    let limit = memory::set_cache_limit(device, 0)?;
    for (name, limit) in [("Without the cache", 0), ("With the cache", limit)] {
        memory::set_cache_limit(device, limit)?;
        let micros = time(device, &mut step)?;
        memory::reset_peaks(device)?;
        let ((), seen) = profile(&mut step)?;
        let stats = memory::stats(device)?;
        let [used, held] = [stats.peak_allocated, stats.peak_reserved].map(|n| n as f64 / 1e6);
        println!(
            "{name}: {micros:.0} µs a step, at most {used:.1} MB in use of {held:.1} reserved"
        );
        println!("{seen:.8}");
        if let Some(path) = trace {
            std::fs::write(path, seen.chrome_trace()).map_err(|error| {
                format!(
                    "cannot write {}: {error}.\nChoose another file.",
                    path.display()
                )
            })?;
        }
    }
    if let Device::Cuda(index) = device {
        let (graph, ()) = Graph::capture(index, &mut step)?;
        println!(
            "As a graph: {:.0} µs a step",
            time(device, || graph.replay())?
        );
    }
    Ok(())
}

/// Returns the microseconds that a step takes, once a few have warmed everything up.
fn time(device: Device, mut step: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut run = |count| {
        (0..count).try_for_each(|_| step())?;
        if let Device::Cuda(index) = device {
            cuda::synchronize(index)
        } else {
            Ok(())
        }
    };
    run(2)?;
    let start = Instant::now();
    run(STEPS)?;
    Ok((start.elapsed() / STEPS).as_secs_f64() * 1e6)
}
