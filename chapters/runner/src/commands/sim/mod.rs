//! `minitorch sim`: runs anyone's kernel on the simulator.

mod rung;
mod tally;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use minitorch_coursework::verdict::Monitor;
use minitorch_coursework::workspace::Workspace;
use minitorch_process::{self as process, Ending, Limits, Line};
use minitorch_sim::{Argument, Compiler, Error, Kernel, Launch, Source, Trial};
pub use rung::comparison;
use tally::Tally;

/// Set for the copy of this program that runs the kernel.
const IN_CHILD: &str = "MINITORCH_SIM_CHILD";

/// Begins the line of standard error on which that copy hands back its counts.
const TALLY: &str = "tally: ";

const MOST_MEMORY_GIB: u64 = 4;

#[derive(clap::Args)]
#[command(after_help = "\
SPEC is one of (quote it, for the shell's sake):
  f32[1024]            a buffer of random values
  zeros:f32[1]         a buffer of zeros
  out:f32[1024]        a buffer that nothing has written
  i32=1024             a scalar
  {f32[1024],u64=1024} a struct, field by field
The types are f16, bf16, f32, f64, i8 to i64, u8 to u64 and bool.

Exit status: 0 no findings; 1 a finding; 2 the kernel could not be compiled or run as asked.")]
pub struct Args {
    /// A file of CUDA C++; or an exercise, whose kernel then runs on a standard problem
    #[arg(value_name = "FILE|EXERCISE")]
    file: PathBuf,
    /// A __global__ function; a template with its arguments, as in 'sum<float, 256>'
    #[arg(long, value_name = "NAME", requires_all = ["grid", "block"])]
    kernel: Option<String>,
    /// Blocks in the grid
    #[arg(long, value_name = "X[,Y,Z]", value_parser = sizes, requires = "kernel")]
    grid: Option<[u32; 3]>,
    /// Threads in a block
    #[arg(long, value_name = "X[,Y,Z]", value_parser = sizes, requires = "kernel")]
    block: Option<[u32; 3]>,
    /// Dynamic shared memory for a block
    #[arg(long, value_name = "BYTES", default_value_t = 0, requires = "kernel")]
    shared: usize,
    /// The kernel's arguments, in order
    #[arg(long = "arg", value_name = "SPEC", num_args = 1.., requires = "kernel")]
    arguments: Vec<Argument>,
    /// Draw the costliest request of each access
    #[arg(long)]
    draw: bool,
    /// Write those pictures as SVG, and each buffer's bytes before and after, to this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
}

fn sizes(text: &str) -> Result<[u32; 3]> {
    let mut sizes = [1; 3];
    for (axis, size) in text.split(',').enumerate() {
        let slot = sizes
            .get_mut(axis)
            .context("there are at most three sizes")?;
        *slot = size.trim().parse().ok().with_context(|| {
            format!(
                "`{size}` is not a whole number up to the limit of {}",
                i32::MAX
            )
        })?;
    }
    Ok(sizes)
}

/// Returns whether the kernel ran with no finding.
pub fn run<'a>(args: &Args, workspace: impl FnOnce() -> Result<Workspace<'a>>) -> Result<bool> {
    let (Some(kernel), Some(grid), Some(block)) = (&args.kernel, args.grid, args.block) else {
        let name = args.file.to_string_lossy();
        ensure!(
            args.file.extension().is_none(),
            "a file needs --kernel, --grid and --block.\nSee `minitorch sim --help`."
        );
        return rung::run(workspace()?, &name, args);
    };
    if env::var_os(IN_CHILD).is_none() {
        let command = env::args_os().skip(1).collect();
        let print = |line: &str| println!("{line}");
        let tally = supervise(command, kernel, args.timeout, &Monitor::hidden()?, print)?;
        return Ok(tally.is_some());
    }
    let launch = Launch::new(grid, block).shared(args.shared);
    let trial = Source::read(&args.file).and_then(|source| {
        launch.check(kernel)?;
        Trial::run(&Kernel::compile(&source, kernel)?, launch, &args.arguments)
    });
    match trial {
        Ok(trial) => {
            report(args, kernel, &trial)?;
            let tally = serde_json::to_string(&tally::of(trial.profile.total))?;
            eprintln!("{TALLY}{tally}");
            Ok(true)
        }
        Err(Error::Finding(finding)) => {
            println!("{finding}");
            Ok(false)
        }
        Err(error) => Err(error.into()),
    }
}

/// The kernel becomes native code, so it runs in a process that can be stopped whatever it does.
/// Returns its counts, unless there was a finding.
fn supervise(
    command: Vec<OsString>,
    kernel: &str,
    seconds: u64,
    monitor: &Monitor,
    print: impl Fn(&str),
) -> Result<Option<Tally>> {
    let mut child = Command::new(env::current_exe()?);
    child.args(command).env(IN_CHILD, "1");
    let limits = Limits {
        time: Duration::from_secs(seconds),
        memory: process::memory::limit(MOST_MEMORY_GIB << 30, 1),
        output: u64::MAX,
    };
    let mut tally = None;
    let mut complaint = Vec::new();
    let ending = process::run(
        &mut child,
        Some(limits),
        || monitor.is_cancelled() || monitor.is_superseded(),
        |line| match line {
            Line::Stdout(line) => print(&line),
            Line::Stderr(line) => match line.strip_prefix(TALLY) {
                Some(json) => tally = serde_json::from_str(json).ok(),
                None => complaint.push(line),
            },
        },
    )?;
    let complaint = complaint.join("\n");
    match ending {
        Ending::Exited(status) => match status.code() {
            Some(0) => return Ok(tally),
            Some(1) => {}
            Some(2) => bail!("{}", complaint.trim_start_matches("error: ")),
            _ => print(&format!(
                "`{kernel}` crashed the simulator ({status}).\n{complaint}"
            )),
        },
        Ending::OutOfTime => print(&format!(
            "`{kernel}` was stopped after {seconds} s.\nIf it is only slow, use a smaller input or raise --timeout."
        )),
        Ending::TooMuchOutput => unreachable!("its output has no limit"),
        Ending::OutOfMemory => {
            let limit = process::memory::Size(limits.memory);
            bail!(
                "simulating `{kernel}` takes more than the limit of {limit}.\nUse a smaller input."
            )
        }
    }
    Ok(None)
}

fn report(args: &Args, kernel: &str, trial: &Trial) -> Result<()> {
    let compiler = Compiler::host()?.version();
    println!(
        "No findings in `{kernel}`, on the simulator with {compiler}.\n\n{}",
        trial.profile
    );
    for it in trial
        .profile
        .lines
        .iter()
        .filter(|it| args.draw && !it.accesses.is_empty())
    {
        println!("{}: {}", it.line, it.line.text);
        it.accesses.iter().for_each(|access| println!("{access}"));
        println!();
    }
    trial
        .buffers
        .iter()
        .filter(|it| it.is_output())
        .for_each(|it| println!("{it}"));
    args.save.as_deref().map_or(Ok(()), |folder| {
        save(folder, trial).with_context(|| format!("cannot write to {}", folder.display()))
    })
}

fn save(folder: &Path, trial: &Trial) -> Result<()> {
    fs::create_dir_all(folder)?;
    for it in &trial.profile.lines {
        let file = Path::new(&it.line.file)
            .file_stem()
            .unwrap_or_default()
            .display();
        for (access, count) in it.accesses.iter().zip(1..) {
            let (line, space, operation) = (it.line.number, access.space, access.operation);
            fs::write(
                folder.join(format!("{file}-{line}-{count}-{space}-{operation}.svg")),
                access.svg(),
            )?;
        }
    }
    for (index, buffer) in trial.buffers.iter().enumerate() {
        fs::write(
            folder.join(format!("buffer-{index}-before.bin")),
            &buffer.before,
        )?;
        fs::write(
            folder.join(format!("buffer-{index}-after.bin")),
            &buffer.after,
        )?;
    }
    Ok(())
}
