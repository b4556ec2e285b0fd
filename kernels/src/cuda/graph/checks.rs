//! Checks that a graph makes on the device, since it cannot stop to show its numbers to the host.
//!
//! Like a kernel's fault, a failure is reported by the next call that waits for the replay.

use std::cell::RefCell;
use std::sync::Arc;

use super::capture::{GATHERED, upload};
use super::{HELPERS, Recording, is_capturing};
use crate::cuda::backend::driver;
use crate::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel, Stream, on_device};
use crate::element::DType;
use crate::work::Dense;
use crate::{Error, RangeCheck, Result, ensure};

static CHECK_RANGE: Kernel = Kernel::new(HELPERS, "check_range");

const MOST_CHECKS: usize = 4096;

/// Whether a check has failed, and a number that made it.
type Verdict = [i64; 2];

/// The checks of one graph.
pub(super) struct Checks {
    /// A verdict for each, in memory that the graph keeps.
    verdicts: DevicePointer,
    checks: Vec<RangeCheck>,
}

thread_local! {
    /// The graphs with checks that this thread has replayed and not yet waited for.
    static UNREPORTED: RefCell<Vec<(Stream, Arc<Recording>)>> = const { RefCell::new(Vec::new()) };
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
        let (start, end) = (check.allowed.start, check.allowed.end);
        let exception = check.exception.unwrap_or(start);
        let (verdict, grid) = (add(device, check)?, Grid::covering(len, 256)?);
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
    let verdicts = match GATHERED.with_borrow(|it| it.checks.as_ref().map(|it| it.verdicts)) {
        Some(verdicts) => verdicts,
        None => upload(device, &vec![0; MOST_CHECKS * size_of::<Verdict>()])?,
    };
    GATHERED.with_borrow_mut(|gathered| {
        let checks = &mut gathered
            .checks
            .get_or_insert(Checks {
                verdicts,
                checks: Vec::new(),
            })
            .checks;
        ensure!(
            checks.len() < MOST_CHECKS,
            Runtime,
            "a graph can check at most {MOST_CHECKS} tensors of indices or divisors.\n\
             Capture less work at a time."
        );
        checks.push(check);
        Ok(verdicts + ((checks.len() - 1) * size_of::<Verdict>()) as u64)
    })
}

/// Notes that a graph with checks has been queued on `stream`.
pub(super) fn expect(stream: Stream, graph: &Arc<Recording>) {
    UNREPORTED.with_borrow_mut(|unreported| {
        if !unreported
            .iter()
            .any(|(on, other)| *on == stream && Arc::ptr_eq(other, graph))
        {
            unreported.push((stream, Arc::clone(graph)));
        }
    });
}

/// Returns the first failure in this thread's replays on the streams that it `has_waited_for`.
pub fn report(has_waited_for: impl Fn(Stream) -> bool) -> Result<()> {
    let done = UNREPORTED.try_with(|unreported| {
        unreported
            .borrow_mut()
            .extract_if(.., |(on, _)| has_waited_for(*on))
            .collect::<Vec<_>>()
    });
    let collect = |(stream, graph): (Stream, Arc<Recording>)| {
        graph
            .checks
            .as_ref()
            .map_or(Ok(()), |checks| checks.collect(stream))
    };
    done.unwrap_or_default()
        .into_iter()
        .map(collect)
        .fold(Ok(()), Result::and)
}

impl Checks {
    /// Reads the verdicts, and clears them for the next replay.
    fn collect(&self, stream: Stream) -> Result<()> {
        let mut verdicts = vec![Verdict::default(); self.checks.len()];
        let bytes = bytemuck::cast_slice_mut(&mut verdicts);
        // SAFETY: the memory holds `MOST_CHECKS` verdicts, and lives as long as the graph.
        unsafe { driver()?.copy_to_host(stream.id, self.verdicts, bytes)? };
        let Some(at) = verdicts.iter().position(|&[failed, _]| failed != 0) else {
            return Ok(());
        };
        let zeros = vec![0; size_of_val(&verdicts[..])];
        // SAFETY: as above.
        unsafe { driver()?.copy_to_device(stream.id, &zeros, self.verdicts)? };
        let error = (self.checks[at].error)(verdicts[at][1]);
        let message = format!("{error}\nA graph met it in a replay, and went on to wrong results.");
        Err(Error::new(error.kind(), message))
    }
}
