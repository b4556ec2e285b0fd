//! `MINITORCH_SHOW_DISPATCH_TRACE=1`: each call's way through the keys, on standard error.

use std::cell::Cell;
use std::io::Write;

use super::{Call, Kernel, Outputs};
use crate::{Result, ScopeGuard};

thread_local! {
    /// How many kernels are running on this thread.
    static NESTING: Cell<usize> = const { Cell::new(0) };
}

/// Reads the switch. An operator asks when it is defined, so that a call only tests a flag.
pub(super) fn is_on() -> bool {
    std::env::var_os("MINITORCH_SHOW_DISPATCH_TRACE").is_some_and(|on| !on.is_empty() && on != "0")
}

#[cold]
pub(super) fn run_shown(kernel: &Kernel, call: &Call) -> Result<Outputs> {
    let name = call.operator.schema().name();
    let indent = "  ".repeat(NESTING.get());
    let source = if call.operator.kernels.get(call.key).is_some() {
        "kernel"
    } else {
        "fallback"
    };
    let line = format!(
        "{indent}{name}: {:?} {source}, of {:?}\n",
        call.key, call.keys
    );
    // A closed pipe is no reason to fail the call.
    std::io::stderr().write_all(line.as_bytes()).ok();
    NESTING.set(NESTING.get() + 1);
    let _leave = ScopeGuard::new(|| NESTING.set(NESTING.get() - 1));
    kernel(call)
}
