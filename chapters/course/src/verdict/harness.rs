//! Running the tests of a chapter's binary. Each has a process to itself, so that a crash or an
//! endless loop is pinned on the test that caused it.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use minitorch_process::sandbox::Sandbox;
use minitorch_process::{self as process, Ending, Limits, Line, memory};

use super::Monitor;
use super::sentinel::Sentinel;
use super::transcript::Transcript;

const DEFAULT_SECONDS: u64 = 20;
const LEAST_TIME: Duration = Duration::from_secs(1);
const MEMORY_GIB: u64 = 2;
const OUTPUT_MIB: u64 = 64;
/// More at once would crowd a GPU, and the kernels have threads of their own.
pub const MAX_PARALLEL_TESTS: usize = 4;

/// What one test came to.
pub struct Run {
    pub test: String,
    pub outcome: Outcome,
    pub transcript: Transcript,
}

#[derive(PartialEq)]
pub enum Outcome {
    Passed,
    /// It cannot run on this machine, for this reason.
    Skipped(String),
    Failed,
    /// It crashed or ran out of memory: the rest of a sentence that begins with its name.
    Died(String),
    /// It was stopped after this long.
    Hung(Duration),
}

impl Run {
    pub fn failed(&self) -> bool {
        !matches!(self.outcome, Outcome::Passed | Outcome::Skipped(_))
    }
}

pub struct Harness<'a> {
    binary: &'a Path,
    root: &'a Path,
    environment: Vec<(String, OsString)>,
    monitor: &'a Monitor,
    limits: Limits,
    /// What confines a submission's tests, and shows that they ran to their end.
    guards: Option<(&'a Sandbox, &'a Sentinel)>,
    /// When [`Self::run`] must be over.
    end: Option<Instant>,
}

impl<'a> Harness<'a> {
    pub fn new(binary: &'a Path, root: &'a Path, monitor: &'a Monitor) -> Result<Self> {
        let time = process::timeout(DEFAULT_SECONDS)?;
        let memory = memory::limit(MEMORY_GIB << 30, 1);
        let limits = Limits {
            time,
            memory,
            output: OUTPUT_MIB << 20,
        };
        Ok(Self {
            binary,
            root,
            environment: Vec::new(),
            monitor,
            limits,
            guards: None,
            end: None,
        })
    }

    /// Makes this a harness for grading, which trusts no test and tries every group.
    pub fn guarded(self, sandbox: &'a Sandbox, sentinel: &'a Sentinel) -> Self {
        Self {
            guards: Some((sandbox, sentinel)),
            ..self
        }
    }

    /// Stops a test early if it would take the time of the groups after it.
    pub fn until(self, end: Option<Instant>) -> Self {
        Self { end, ..self }
    }

    /// Sets these variables for each test.
    pub fn with(self, environment: Vec<(String, OsString)>) -> Self {
        Self {
            environment,
            ..self
        }
    }

    /// The path of every test in the binary.
    pub fn list(&self) -> Result<Vec<String>> {
        let mut tests = Vec::new();
        let ending = self.start(&["--list", "--format=terse"], self.limits, |line| {
            if let Line::Stdout(line) = line {
                tests.extend(line.strip_suffix(": test").map(str::to_owned));
            }
        })?;
        ensure!(
            matches!(ending, Ending::Exited(status) if status.success()),
            "{} does not run. Try again after `cargo clean`.",
            self.binary.display()
        );
        Ok(tests)
    }

    /// Runs each group of tests in order, up to its first failure. After an endless loop nothing
    /// more is started, since whatever calls the same code would hang too.
    pub fn run(&self, groups: &[Vec<&str>]) -> Result<Vec<Vec<Run>>> {
        let queue: Vec<(usize, &str)> = (groups.iter().enumerate())
            .flat_map(|(group, tests)| tests.iter().map(move |&test| (group, test)))
            .collect();
        let runs: Vec<OnceLock<Run>> = queue.iter().map(|_| OnceLock::new()).collect();
        let failed: Vec<AtomicBool> = groups.iter().map(|_| AtomicBool::new(false)).collect();
        let (next, hung) = (Mutex::new(0..queue.len()), AtomicBool::new(false));
        let done = AtomicUsize::new(0);

        // Deciding under the lock means that no test is passed over for a failure that follows it.
        let take = || {
            let mut next = next.lock().ok().filter(|_| !hung.load(Ordering::Relaxed))?;
            next.find(|&index| !failed[queue[index].0].load(Ordering::Relaxed))
        };
        let work = || -> Result<()> {
            while let Some(index) = take() {
                let (group, test) = queue[index];
                self.monitor
                    .progress("Testing", done.load(Ordering::Relaxed), queue.len(), test);
                let run = self.run_within(test, self.limits_with(groups.len() - group))?;
                failed[group].fetch_or(run.failed(), Ordering::Relaxed);
                let ends_all = matches!(run.outcome, Outcome::Hung(_)) && self.guards.is_none();
                hung.fetch_or(ends_all, Ordering::Relaxed);
                done.fetch_add(1, Ordering::Relaxed);
                runs[index].get_or_init(|| run);
            }
            Ok(())
        };
        let workers = thread::available_parallelism()
            .map_or(1, NonZero::get)
            .min(MAX_PARALLEL_TESTS);
        let workers = workers.min(memory::how_many_fit(self.limits.memory));
        thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|it| it.join().expect("a worker does not panic"))
        })?;

        let mut by_group: Vec<Vec<Run>> = groups.iter().map(|_| Vec::new()).collect();
        for (&(group, _), run) in queue.iter().zip(runs) {
            by_group[group].extend(run.into_inner());
        }
        Ok(by_group)
    }

    pub fn run_one(&self, test: &str) -> Result<Run> {
        self.run_within(test, self.limits)
    }

    fn limits_with(&self, groups_left: usize) -> Limits {
        let Some(end) = self.end else {
            return self.limits;
        };
        let share = end.saturating_duration_since(Instant::now()) / groups_left as u32;
        Limits {
            time: self.limits.time.min(share.max(LEAST_TIME)),
            ..self.limits
        }
    }

    fn run_within(&self, test: &str, limits: Limits) -> Result<Run> {
        let mut transcript = Transcript::default();
        let mut arguments = vec![
            "--exact",
            test,
            "--nocapture",
            "--test-threads=1",
            "--color=never",
        ];
        let mut watch = self
            .guards
            .map(|(_, sentinel)| sentinel.watch(&mut arguments));
        let ending = self.start(&arguments, limits, |line| {
            if !watch.as_mut().is_some_and(|watch| watch.takes(&line)) {
                transcript.note(test, line);
            }
        })?;
        transcript.succeeded &= watch.is_none_or(|watch| watch.saw_a_pass());
        let outcome = match ending {
            Ending::Exited(status) if status.success() && transcript.succeeded => transcript
                .skipped
                .take()
                .map_or(Outcome::Passed, Outcome::Skipped),
            Ending::Exited(status) => transcript
                .crash(status)
                .map_or(Outcome::Failed, Outcome::Died),
            Ending::OutOfTime => Outcome::Hung(limits.time),
            Ending::OutOfMemory => Outcome::Died(format!(
                "was stopped at {} of memory. Does a loop allocate without end?",
                memory::Size(self.limits.memory)
            )),
            Ending::TooMuchOutput => {
                Outcome::Died(format!("was stopped after printing {OUTPUT_MIB} MiB."))
            }
        };
        Ok(Run {
            test: test.to_owned(),
            outcome,
            transcript,
        })
    }

    fn start(
        &self,
        arguments: &[&str],
        limits: Limits,
        on_line: impl FnMut(Line),
    ) -> Result<Ending> {
        // The folder and the variable are what `cargo test` gives a test.
        let package = self.root.join("exercises");
        let mut command = match self.guards {
            Some((sandbox, _)) => sandbox.command(self.binary, &package)?,
            None => Command::new(self.binary),
        };
        command
            .args(arguments)
            .current_dir(&package)
            .env("CARGO_MANIFEST_DIR", &package);
        // Under cargo, a test of the Python package would build what has just been built.
        command
            .env_remove("CARGO")
            .envs(self.environment.iter().cloned());
        let is_over = || self.monitor.is_cancelled() || self.monitor.is_superseded();
        process::run(
            command.env("RUST_BACKTRACE", "0"),
            Some(limits),
            is_over,
            on_line,
        )
    }
}
