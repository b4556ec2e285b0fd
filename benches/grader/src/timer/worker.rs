//! A worker process. It runs only while it answers a request, and this side's clock times that.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Result, anyhow};
use minitorch_process::sandbox::{Protection, Sandbox};
use minitorch_process::{self as process, Cancelled, Ending, Event, Limits, Line, Process, memory};
use minitorch_protocol::{REPLY, Reply, Request, VERSION, WRONG_VERSION};
use tempfile::TempDir;

use super::WORKER;
use super::shared::Shared;
use crate::outcome::{Cause, Failure};
use crate::problem::{Device, Problem};

const SECONDS: u64 = 20;
const MEMORY_GIB: u64 = 2;
const OUTPUT_MIB: u64 = 4;

/// How much of what a worker says goes into a message.
const KEPT_LINES: usize = 4;
const KEPT_CHARS: usize = 3000;

/// Why a problem got no time.
pub enum Stop {
    Failed(Failure),
    Fault(String),
    Interrupted(anyhow::Error),
}

impl Stop {
    pub fn failed(cause: Cause, message: impl AsRef<str>) -> Self {
        let shown = message
            .as_ref()
            .chars()
            .filter(|&it| it == '\n' || !it.is_control());
        Self::Failed(Failure {
            cause,
            message: shown.take(KEPT_CHARS).collect(),
        })
    }

    pub fn unexpected(reply: &Reply) -> Self {
        Self::failed(
            Cause::Crashed,
            format!("Its process answered out of turn, with {reply:?}."),
        )
    }

    /// Whether the worker can go on to another problem: a stub has done no harm.
    pub fn leaves_worker_sound(&self) -> bool {
        matches!(
            self,
            Self::Failed(Failure {
                cause: Cause::Unsolved,
                ..
            })
        )
    }

    pub fn into_error(self) -> anyhow::Error {
        match self {
            Self::Failed(Failure { message, .. }) | Self::Fault(message) => anyhow!(message),
            Self::Interrupted(error) => error,
        }
    }

    /// Keeps an interruption an error, and turns any other stop into its reason.
    pub fn or_reason<T>(result: Result<T, Self>) -> Result<Result<T, String>> {
        match result {
            Err(Self::Interrupted(error)) => Err(error),
            other => Ok(other.map_err(|stop| stop.into_error().to_string())),
        }
    }
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        if error.is::<Cancelled>() {
            Self::Interrupted(error)
        } else {
            Self::Fault(format!("{error:#}"))
        }
    }
}

/// What all of a timer's workers have in common.
pub struct Launcher {
    pub protection: Protection,
    pub shared: Shared,
    pub limits: Limits,
    needs_gpu: bool,
}

impl Launcher {
    pub fn new(problems: &[&Problem]) -> Result<Self> {
        let works = problems
            .iter()
            .flat_map(|problem| [problem.work, problem.awkward_work()]);
        let shared = Shared::new(works.map(|work| work.places()[2].end).max().unwrap_or(1))?;
        let time = process::timeout(SECONDS)?;
        // The reference's worker and the student's are there together.
        let memory = memory::limit(MEMORY_GIB << 30, 2);
        let limits = Limits {
            time,
            memory,
            output: OUTPUT_MIB << 20,
        };
        let needs_gpu = problems
            .iter()
            .any(|problem| problem.device == Device::Cuda);
        Ok(Self {
            protection: Protection::choose()?,
            shared,
            limits,
            needs_gpu,
        })
    }

    pub fn start(&self, built: &Path) -> Result<Worker, Stop> {
        Ok(self.start_on(built, "gpu")?)
    }

    pub fn start_simulated(&self, built: &Path) -> Result<Worker, Stop> {
        Ok(self.start_on(built, "sim")?)
    }

    fn start_on(&self, built: &Path, backend: &str) -> Result<Worker> {
        let scratch = tempfile::Builder::new()
            .prefix("minitorch-worker-")
            .tempdir()?;
        let folder = scratch.path().canonicalize()?;
        let sandbox = Sandbox::new(self.protection, &folder);
        let sandbox = if self.needs_gpu {
            sandbox.with_gpus()
        } else {
            sandbox
        };
        let mut command = sandbox.command(&built.join(WORKER).canonicalize()?, &folder)?;
        command
            .env("MINITORCH_CUDA", backend)
            .stdin(Stdio::piped())
            .arg(VERSION.to_string());
        self.shared.pass_to(&mut command)?;
        let process = Process::start(&mut command, Some(self.limits))?;
        process.group.pause();
        Ok(Worker {
            process,
            limits: self.limits,
            printed: VecDeque::new(),
            _scratch: scratch,
        })
    }
}

pub struct Worker {
    pub process: Process,
    limits: Limits,
    printed: VecDeque<String>,
    _scratch: TempDir,
}

impl Worker {
    /// Returns the reply, and the seconds for which the worker was let run.
    pub fn ask(&mut self, request: &Request) -> Result<(Reply, f64), Stop> {
        let request = serde_json::to_string(request).map_err(anyhow::Error::from)? + "\n";
        let start = Instant::now();
        self.process.resume_with(&request);
        let reply = loop {
            match self.process.next(&|| false)? {
                Event::Printed(Line::Stdout(line)) if line.starts_with(REPLY) => break line,
                Event::Printed(Line::Stdout(line) | Line::Stderr(line)) => self.keep(&line),
                Event::Ended(ending) => return Err(self.explain(ending)),
            }
        };
        self.process.group.pause();
        let seconds = start.elapsed().as_secs_f64();
        match serde_json::from_str(&reply[REPLY.len()..]) {
            Ok(Reply::Failed(message)) if message.contains(" is not solved yet") => Err(
                Stop::failed(Cause::Unsolved, message.trim_start_matches("it panicked: ")),
            ),
            Ok(Reply::Failed(message)) => Err(Stop::failed(Cause::Error, message)),
            Ok(reply) => Ok((reply, seconds)),
            Err(_) => Err(Stop::failed(
                Cause::Crashed,
                "It printed a reply that makes no sense.",
            )),
        }
    }

    fn keep(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.printed
                .push_back(line.chars().take(KEPT_CHARS / KEPT_LINES / 2).collect());
        }
        if self.printed.len() > KEPT_LINES {
            self.printed.pop_front();
        }
    }

    fn explain(&self, ending: Ending) -> Stop {
        let (cause, message) = match ending {
            Ending::Exited(status) if status.code() == Some(WRONG_VERSION) => {
                return Stop::Fault("Another version of the runner built it. Build again.".into());
            }
            Ending::Exited(status) => {
                let printed: String = self.printed.iter().map(|it| format!("\n  {it}")).collect();
                (
                    Cause::Crashed,
                    format!("Its process ended in a call ({status}).{printed}"),
                )
            }
            Ending::OutOfTime => {
                let seconds = self.limits.time.as_secs();
                (
                    Cause::OutOfTime,
                    format!("A call was stopped after {seconds} s. Is a loop endless?"),
                )
            }
            Ending::OutOfMemory => {
                let limit = memory::Size(self.limits.memory);
                (
                    Cause::OutOfMemory,
                    format!("It was stopped at {limit} of memory."),
                )
            }
            Ending::TooMuchOutput => (
                Cause::TooMuchOutput,
                format!("It was stopped after printing {OUTPUT_MIB} MiB."),
            ),
        };
        Stop::failed(cause, message)
    }
}
