//! The frame of an example that takes options: help, errors and the exit status.

use std::error::Error;
use std::fmt::Display;
use std::process::ExitCode;
use std::str::FromStr;

use minitorch::Device;
use minitorch_kernels::cpu;
use pico_args::Arguments;

/// Any error, to be shown to the user.
pub type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// Exits with 2 if the options are wrong, and with 1 if `run` fails.
pub fn main<T>(
    usage: &str,
    parse: fn(&mut Arguments) -> Outcome<T>,
    run: fn(&T) -> Outcome,
) -> ExitCode {
    let mut args = Arguments::from_env();
    if args.contains(["-h", "--help"]) {
        println!("{usage}");
        return ExitCode::SUCCESS;
    }
    let options = parse(&mut args).and_then(|options| match args.finish().first() {
        Some(unknown) => Err(format!("unknown argument {unknown:?}").into()),
        None => Ok(options),
    });
    match options.map(|options| run(&options)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("error: {error}\n\n{usage}");
            ExitCode::from(2)
        }
    }
}

/// Takes the value of `flag`, if it is given. An error names the flag.
#[allow(dead_code, reason = "not every example calls it")]
pub fn value<T: FromStr<Err: Display>>(
    args: &mut Arguments,
    flag: &'static str,
) -> Outcome<Option<T>> {
    Ok(args
        .opt_value_from_str(flag)
        .map_err(|error| format!("{flag}: {error}"))?)
}

/// Names the device, and what it computes with.
#[allow(dead_code, reason = "not every example calls it")]
pub fn describe(device: Device) -> Outcome<String> {
    match device {
        Device::Cpu => Ok(format!(
            "cpu, {} threads, {}",
            cpu::num_threads(),
            cpu::simd_level()
        )),
        Device::Cuda(_) => Ok(format!("{device}, {}", minitorch::cuda::backend()?)),
        _ => Err(format!("{device} holds no numbers.\nChoose cpu or cuda.").into()),
    }
}

/// Leaves out of a model's text the control characters, which a terminal would obey.
#[allow(dead_code, reason = "not every example prints such text")]
pub fn printable(text: &str) -> String {
    text.chars()
        .filter(|&letter| !letter.is_control() || "\n\t".contains(letter))
        .collect()
}
