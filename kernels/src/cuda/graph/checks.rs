//! Checks that a graph makes on the device, since it cannot stop to show its numbers to the host.
//!
//! Like a kernel's fault, a failure is reported by the next call that waits for the replay.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::capture::{GATHERED, HELPERS, is_capturing, upload};
use super::recording::Recording;
use super::verdicts::Checks;
use crate::cuda::driver::StreamId;
use crate::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel, on_device};
use crate::element::DType;
use crate::work::Dense;
use crate::{RangeCheck, Result, ensure};

static CHECK_RANGE: Kernel = Kernel::new(HELPERS, "check_range");

thread_local! {
    /// The graphs with checks that this thread has replayed and not yet waited for.
    static UNREPORTED: RefCell<Vec<(StreamId, Arc<Recording>)>> = const { RefCell::new(Vec::new()) };
}

/// Makes each replay of the graph being captured apply `check` to `len` numbers of `int64`.
pub fn check_on_replay(values: Dense<&DeviceBuffer>, len: usize, check: RangeCheck) -> Result<()> {
    ensure!(
        is_capturing(),
        Runtime,
        "no graph is being captured.\nRead the numbers, and check them."
    );
    values.check(DType::I64, &[len])?;
    let device = values.memory.device();
    on_device(device, || {
        let from = values.memory.pointer(DType::I64, values.offset)?;
        let Range { start, end } = check.allowed;
        let exception = check.exception.unwrap_or(start);
        let verdict = add(device, check)?;
        let grid = Grid::covering(len, 256)?;
        // SAFETY: these are the kernel's parameters, and the numbers' bounds were checked.
        unsafe {
            CHECK_RANGE.launch(
                &[],
                grid,
                &[&from, &(len as u64), &start, &end, &exception, &verdict],
            )
        }
    })
}

/// Adds a check to the graph's list, and returns the address of its verdict.
fn add(device: usize, check: RangeCheck) -> Result<DevicePointer> {
    let mut checks = match GATHERED.with_borrow_mut(|gathered| gathered.checks.take()) {
        Some(checks) => checks,
        // SAFETY: the graph keeps uploaded memory for as long as it keeps its checks.
        None => unsafe { Checks::new(upload(device, &vec![0; Checks::NBYTES])?) },
    };
    let verdict = checks.add(check);
    GATHERED.with_borrow_mut(|gathered| gathered.checks = Some(checks));
    verdict
}

/// Notes that a graph with checks has been queued on `stream`.
pub(super) fn expect(stream: StreamId, graph: &Arc<Recording>) {
    UNREPORTED.with_borrow_mut(|unreported| {
        let is_this = |(on, other): &(StreamId, _)| *on == stream && Arc::ptr_eq(other, graph);
        if !unreported.iter().any(is_this) {
            unreported.push((stream, Arc::clone(graph)));
        }
    });
}

/// Returns the first failure in this thread's replays on the streams that it `has_waited_for`.
pub fn report(has_waited_for: impl Fn(StreamId) -> bool) -> Result<()> {
    let done = UNREPORTED.try_with(|unreported| {
        let mut unreported = unreported.borrow_mut();
        let done = unreported.extract_if(.., |(stream, _)| has_waited_for(*stream));
        done.collect::<Vec<_>>()
    });
    // Every graph's verdicts are cleared, also after a failure.
    let mut outcome = Ok(());
    for (stream, graph) in done.unwrap_or_default() {
        if let Some(checks) = &graph.checks {
            outcome = outcome.and(checks.collect(stream));
        }
    }
    outcome
}
