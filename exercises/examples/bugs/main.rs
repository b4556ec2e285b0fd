//! Reproduces the reports of chapter 23's Rust labs: `cargo run --example bugs clamp`.

use std::process::ExitCode;

use minitorch::cuda::{self, Stream};
use minitorch::{DType, Device, Result, Tensor};
use minitorch_kernels::cuda::{BackendKind, select_backend};

fn main() -> ExitCode {
    let outcome = match std::env::args().nth(1).as_deref() {
        Some("event") => event(),
        Some("clamp") => clamp(),
        Some("where") => r#where(),
        _ => {
            eprintln!("Name a lab: event, clamp or where. The others are the Python files here.");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("The report's calls could not be made: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn show(call: &str, result: Result<impl std::fmt::Display>) {
    match result {
        Ok(value) => println!("{call}: {value}"),
        Err(error) => println!(
            "{call}: error: {}",
            error.to_string().replace('\n', "\n    ")
        ),
    }
}

fn event() -> Result<()> {
    select_backend(BackendKind::Simulator)?;
    let start = Stream::default_of(0)?.record_event()?;
    let end = Stream::default_of(1)?.record_event()?;
    println!("current device before: {}", cuda::current_device());
    show(
        "seconds",
        end.elapsed_since(&start).map(|time| time.as_secs_f64()),
    );
    println!("current device after: {}", cuda::current_device());
    Ok(())
}

fn clamp() -> Result<()> {
    let x = Tensor::zeros_with([2], DType::F16, None)?;
    let has_cuda = cuda::is_available() || select_backend(BackendKind::Simulator).is_ok();
    let cuda = has_cuda.then_some(Device::Cuda(0));
    for device in [Device::Cpu, Device::Meta].into_iter().chain(cuda) {
        show(
            &device.to_string(),
            x.to_device(device)?.clamp_with(None, 65507.0),
        );
    }
    Ok(())
}

fn r#where() -> Result<()> {
    let mask = Tensor::from_slice(&[true, false], &[2])?;
    let x = Tensor::zeros_with([2], DType::F16, None)?;
    show("full", Tensor::full_with([2], 1e7, DType::F16, None));
    show("where", Tensor::wrapped_number(1e7)?.r#where(&mask, &x));
    Ok(())
}
