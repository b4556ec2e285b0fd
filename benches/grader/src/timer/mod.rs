//! Checking a built kernel, then timing it in turn with the reference.

mod answers;
mod call;
mod lock;
mod samples;
mod secret;
mod shared;
mod trial;
mod vendor;
mod worker;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use call::Extent;
pub use lock::Lock;
use minitorch_process::sandbox::Protection;
pub use minitorch_protocol::Counts;
use minitorch_protocol::{Reply, Request};
use vendor::Vendors;
use worker::{Launcher, Stop, Worker};

use crate::outcome::{Cause, Failure, Hardware, Machine, Outcome};
use crate::problem::{Device, Problem};

/// The name of the program in a built folder.
pub const WORKER: &str = "worker";

/// Times built submissions against one built reference. It needs no Rust toolchain.
///
/// Use it on the thread that made it: its workers die with the thread that started them.
pub struct Timer {
    launcher: Launcher,
    reference_folder: PathBuf,
    reference: Option<Worker>,
    /// If not, `reference_folder` is the submission's, which only measures the machine.
    has_reference: bool,
    machine: Machine,
    budget: Duration,
    /// Why `machine` has no GPU.
    no_gpu: String,
    vendors: Vendors,
}

impl Timer {
    /// Measures the machine with the reference that was built into the folder `reference`.
    pub fn new(reference: &Path, problems: &[&'static Problem]) -> Result<Self> {
        let folder = reference.display();
        ensure!(
            reference.join(WORKER).is_file(),
            "{folder} holds no built reference. Build first."
        );
        let launcher = Launcher::new(problems)?;
        let (cpu, has_openblas) = describe(&launcher, reference, Device::Cpu)
            .map_err(Stop::into_error)
            .with_context(|| format!("the reference in {folder} does not run on this machine"))?;
        let gpu = if std::env::var_os("MINITORCH_CUDA").is_some_and(|choice| choice == "sim") {
            Err("MINITORCH_CUDA is `sim`.".to_owned())
        } else if problems
            .iter()
            .any(|problem| problem.device == Device::Cuda)
        {
            Stop::or_reason(describe(&launcher, reference, Device::Cuda))?
        } else {
            Err("no problem needs one.".to_owned())
        };
        Ok(Self {
            launcher,
            reference_folder: reference.to_owned(),
            reference: None,
            has_reference: true,
            budget: Duration::from_secs(2),
            no_gpu: gpu.as_ref().err().cloned().unwrap_or_default(),
            vendors: Vendors::new(has_openblas, matches!(gpu, Ok((_, true)))),
            machine: Machine {
                cpu,
                gpu: gpu.ok().map(|(gpu, _)| gpu),
            },
        })
    }

    /// Makes a timer for the one submission in the folder `built`, where there is no reference.
    ///
    /// Every failure is then the submission's. Its own time stands in for the reference's, so these
    /// times can give no score.
    pub fn without_reference(built: &Path, problems: &[&'static Problem]) -> Result<Self> {
        Ok(Self {
            has_reference: false,
            ..Self::new(built, problems)?
        })
    }

    /// Returns the hardware and its limits.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Returns why [`machine`](Self::machine) has no GPU.
    pub fn why_no_gpu(&self) -> &str {
        &self.no_gpu
    }

    /// Returns what confines the workers.
    pub fn protection(&self) -> Protection {
        self.launcher.protection
    }

    /// Sets how long one call may take, and how long to wait for a busy GPU. At first that is 20
    /// seconds, or what `MINITORCH_TIMEOUT` says.
    pub fn set_patience(&mut self, time: Duration) {
        self.launcher.limits.time = time;
    }

    /// Sets how long to go on timing a problem whose times will not settle.
    pub fn set_budget(&mut self, time: Duration) {
        self.budget = time;
    }

    /// Judges the submission that was built into the folder `built`, with an outcome for each of
    /// `problems`, which are among those given to [`new`](Self::new). The only error is an
    /// interruption.
    pub fn time(&mut self, built: &Path, problems: &[&'static Problem]) -> Result<Vec<Outcome>> {
        if !built.join(WORKER).is_file() {
            let failure = Failure {
                cause: Cause::NotBuilt,
                message: "It did not build.".into(),
            };
            return Ok(vec![Outcome::Failed(failure); problems.len()]);
        }
        // Starting CUDA takes a moment, so a worker serves until something goes wrong.
        let mut worker = None;
        let judge = |problem: &&Problem| match self.judge(built, &mut worker, problem) {
            Ok(timing) => Ok(Outcome::Timed(timing)),
            Err(Stop::Failed(failure)) => Ok(Outcome::Failed(failure)),
            Err(Stop::Fault(reason)) => Ok(Outcome::Ungraded { reason }),
            Err(Stop::Interrupted(error)) => Err(error),
        };
        problems.iter().map(judge).collect()
    }

    /// Checks CUDA kernels on the simulator, on their [`Problem::awkward_work`], and returns what
    /// it counted for each. It gives no time.
    pub fn simulate(
        &mut self,
        built: &Path,
        problems: &[&'static Problem],
    ) -> Result<Vec<Result<Counts, Failure>>> {
        let mut call = |folder: &Path, worker: &mut Option<Worker>, problem: &Problem| {
            let mut running = worker
                .take()
                .map_or_else(|| self.launcher.start_simulated(folder), Ok)?;
            let (work, shared) = (problem.awkward_work(), &mut self.launcher.shared);
            let call = call::checked(&mut running, shared, problem, work, Extent::Harsh);
            if call.as_ref().err().is_none_or(Stop::leaves_worker_sound) {
                *worker = Some(running);
            }
            call.map(|call| call.counts.unwrap_or_default())
        };
        let (mut worker, mut has_worked) = (None, false);
        let simulate = |problem: &&Problem| match call(built, &mut worker, problem) {
            Ok(counts) => {
                has_worked = true;
                Ok(Ok(counts))
            }
            Err(Stop::Failed(failure)) => {
                if failure.cause == Cause::Error && !has_worked && self.has_reference {
                    let control = call(&self.reference_folder, &mut None, problem);
                    control
                        .map_err(Stop::into_error)
                        .context("the simulator does not work here")?;
                }
                Ok(Err(failure))
            }
            Err(stop) => Err(stop.into_error()),
        };
        problems.iter().map(simulate).collect()
    }
}

/// Returns a processor's limits, and whether its vendor's library is installed.
fn describe(launcher: &Launcher, built: &Path, device: Device) -> Result<(Hardware, bool), Stop> {
    let _lock = Lock::take(device)?;
    let mut worker = launcher.start(built)?;
    let request = if device == Device::Cpu {
        Request::DescribeCpu
    } else {
        Request::DescribeGpu
    };
    match worker.ask(&request)?.0 {
        Reply::Described {
            name,
            bytes_per_second,
            flops_per_second,
            has_vendor,
        } => Ok((
            Hardware {
                name,
                bytes_per_second,
                flops_per_second,
            },
            has_vendor,
        )),
        other => Err(Stop::unexpected(&other)),
    }
}
