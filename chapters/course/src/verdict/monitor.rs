//! Showing how a long job is going, and calling it off.

use std::fmt;
use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use minitorch_process::INTERRUPTED;
use signal_hook::consts::signal;

/// How often progress is printed where it cannot be redrawn.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub struct Monitor {
    bar: ProgressBar,
    /// When the last line was printed, if progress goes to a log.
    logged: Option<Mutex<Instant>>,
    cancelled: AtomicBool,
    superseded: AtomicBool,
}

impl Monitor {
    /// Shows progress on standard error.
    pub fn visible() -> Result<Self> {
        let logged = (!stderr().is_terminal()).then(|| Mutex::new(Instant::now()));
        let bar = ProgressBar::new_spinner();
        bar.set_style(indicatif::ProgressStyle::with_template("{wide_msg}")?);
        Self::new(bar, logged)
    }

    /// Shows nothing: the caller draws [`Self::message`].
    pub fn hidden() -> Result<Self> {
        Self::new(ProgressBar::hidden(), None)
    }

    fn new(bar: ProgressBar, logged: Option<Mutex<Instant>>) -> Result<Self> {
        // Children run in process groups of their own, which Ctrl-C does not reach. So signals
        // become a cancellation, which kills them.
        static CAUGHT: AtomicBool = AtomicBool::new(false);
        if !CAUGHT.swap(true, Ordering::Relaxed) {
            for signal in [
                signal::SIGINT,
                signal::SIGTERM,
                #[cfg(unix)]
                signal::SIGHUP,
            ] {
                signal_hook::flag::register(signal, INTERRUPTED.clone())?;
            }
        }
        Ok(Self {
            bar,
            logged,
            cancelled: false.into(),
            superseded: false.into(),
        })
    }

    /// Shows that `done` of `total` steps are done, and what is happening now.
    pub fn progress(&self, verb: &str, done: usize, total: usize, detail: &str) {
        const WIDTH: usize = 20;
        let bar = "=".repeat(WIDTH * done.min(total) / total.max(1));
        self.say(format!("{verb} [{bar:WIDTH$}] {done}/{total} {detail}"));
    }

    pub fn say(&self, message: String) {
        if let Some(Ok(mut logged)) = self.logged.as_ref().map(Mutex::lock)
            && logged.elapsed() > LOG_INTERVAL
        {
            eprintln!("{message}");
            *logged = Instant::now();
        }
        self.bar.set_message(message);
    }

    pub fn message(&self) -> String {
        self.bar.message()
    }

    /// Prints a line of standard output without tearing the bar.
    pub fn println(&self, line: impl fmt::Display) {
        self.bar.suspend(|| println!("{line}"));
    }

    /// Takes the bar off the screen, for another program to print there.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Calls off the tests, but lets a build finish: the next check will reuse most of it.
    pub fn supersede(&self) {
        self.superseded.store(true, Ordering::Relaxed);
    }

    pub fn is_superseded(&self) -> bool {
        self.superseded.load(Ordering::Relaxed)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed) || Self::is_interrupted()
    }

    /// Whether a signal has asked the runner to end.
    pub fn is_interrupted() -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.clear();
    }
}
