//! Running a child process that may never end, flood its output or eat all memory.

mod group;
mod lines;
pub mod memory;
pub mod sandbox;

use std::io::Write;
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Context, Result};
pub use group::Group;
pub use lines::Line;

const TICK: Duration = Duration::from_millis(20);

/// A longer gap means that this process was suspended, which is no fault of the child's.
const LONGEST_TICK: Duration = Duration::from_millis(500);

/// Calls off every child. Ctrl-C does not reach them, so a program has its signals set this.
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The error of a job that was called off.
#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Cancelled {}

/// What a child and its descendants may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// From its start, or from when it was last resumed.
    pub time: Duration,
    /// Resident bytes, not counting libraries, from [`memory::limit`]. Enforced on Linux only.
    pub memory: u64,
    /// The bytes that it may print.
    pub output: u64,
}

/// How a child ended.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    /// By itself.
    Exited(ExitStatus),
    /// At its limit on time.
    OutOfTime,
    /// At its limit on memory.
    OutOfMemory,
    /// At its limit on output.
    TooMuchOutput,
}

/// Returns the seconds that `MINITORCH_TIMEOUT` allows a test or a call, or else `default`.
pub fn timeout(default: u64) -> Result<Duration> {
    let seconds = std::env::var("MINITORCH_TIMEOUT").map_or(Ok(default), |seconds| {
        seconds
            .trim()
            .parse()
            .map(std::num::NonZero::get)
            .with_context(|| {
                format!("MINITORCH_TIMEOUT is `{seconds}`; set it to a number of seconds, like 60")
            })
    });
    seconds.map(Duration::from_secs)
}

/// Runs `command`, passing on each line that it prints. Nothing that it starts outlives the call.
pub fn run(
    command: &mut Command,
    limits: Option<Limits>,
    is_cancelled: impl Fn() -> bool,
    mut on_line: impl FnMut(Line),
) -> Result<Ending> {
    let mut process = Process::start(command.stdin(Stdio::null()), limits)?;
    loop {
        match process.next(&is_cancelled)? {
            Event::Printed(line) => on_line(line),
            Event::Ended(ending) => return Ok(ending),
        }
    }
}

/// What a running child did next.
pub enum Event {
    /// It printed a line.
    Printed(Line),
    /// It is over.
    Ended(Ending),
}

/// A running child. It and its descendants die when this is dropped.
pub struct Process {
    /// The child and its descendants.
    pub group: Group,
    input: Option<ChildStdin>,
    lines: Receiver<Line>,
    limits: Option<Limits>,
    /// The time charged to it since it was last resumed.
    spent: Duration,
    inspected: Instant,
    printed: u64,
}

impl Process {
    /// Starts `command`, with its output piped to [`Self::next`].
    pub fn start(command: &mut Command, limits: Option<Limits>) -> Result<Self> {
        let group = Group::start(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
        let mut group = group.with_context(|| {
            let program = command.get_program().display();
            format!("cannot start `{program}`; `minitorch doctor` says what this machine lacks")
        })?;
        let (sender, lines) = mpsc::sync_channel(16);
        lines::forward(group.leader.stdout.take(), Line::Stdout, sender.clone());
        lines::forward(group.leader.stderr.take(), Line::Stderr, sender);
        let input = group.leader.stdin.take();
        // A child that never reads must not hold up its parent.
        #[cfg(unix)]
        input
            .iter()
            .try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        let (spent, inspected) = (Duration::ZERO, Instant::now());
        Ok(Self {
            group,
            input,
            lines,
            limits,
            spent,
            inspected,
            printed: 0,
        })
    }

    /// Writes to the child's input, lets it run if it was paused, and starts its time afresh.
    pub fn resume_with(&mut self, text: &str) {
        // If the child does not get it, it has ended or will run out of time.
        let _ = self
            .input
            .as_mut()
            .map(|pipe| pipe.write_all(text.as_bytes()));
        (self.spent, self.inspected) = (Duration::ZERO, Instant::now());
        self.group.resume();
    }

    /// Waits for the next line, or the end.
    pub fn next(&mut self, is_cancelled: &impl Fn() -> bool) -> Result<Event> {
        loop {
            if let Some(ending) = self.limits.and_then(|limits| self.exceeded(limits)) {
                return Ok(Event::Ended(ending));
            }
            let received = self.lines.recv_timeout(TICK);
            if is_cancelled() || INTERRUPTED.load(Ordering::Relaxed) {
                return Err(Cancelled.into());
            }
            match received {
                Ok(line) => {
                    let (Line::Stdout(text) | Line::Stderr(text)) = &line;
                    self.printed += text.len() as u64 + 1;
                    return Ok(Event::Printed(line));
                }
                Err(error) => match (error, self.group.leader.try_wait()?) {
                    (RecvTimeoutError::Disconnected, Some(status)) => {
                        return Ok(Event::Ended(Ending::Exited(status)));
                    }
                    (RecvTimeoutError::Disconnected, None) => thread::sleep(TICK / 20),
                    // Something that the child left behind holds its pipes open.
                    (RecvTimeoutError::Timeout, Some(_)) => self.group.kill(),
                    (RecvTimeoutError::Timeout, None) => {}
                },
            }
        }
    }

    fn exceeded(&mut self, limits: Limits) -> Option<Ending> {
        if self.printed > limits.output {
            return Some(Ending::TooMuchOutput);
        } else if self.inspected.elapsed() < TICK {
            return None;
        }
        self.spent += self.inspected.elapsed().min(LONGEST_TICK);
        self.inspected = Instant::now();
        let out_of_time = (self.spent > limits.time).then_some(Ending::OutOfTime);
        out_of_time.or(self
            .group
            .holds_more_than(limits.memory)
            .then_some(Ending::OutOfMemory))
    }
}
