//! Saying that a test cannot run on this machine.

use std::fmt::Display;
use std::io::Write;

/// Reports the current test as skipped. The test should return straight afterwards.
///
/// Rust's test harness has no verdict for this, so the line goes past its capture to the real
/// standard error, where people see it and the runner counts it.
pub fn skip(reason: impl Display) {
    let thread = std::thread::current();
    let reason = reason.to_string().replace('\n', " ");
    let line = format!(
        "\nskipped: {}: {reason}\n",
        thread.name().unwrap_or("a test")
    );
    std::io::stderr()
        .write_all(line.as_bytes())
        .expect("standard error is open");
}
