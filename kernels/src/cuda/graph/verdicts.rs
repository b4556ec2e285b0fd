//! Where a graph's checks leave their verdicts, and how the host reads them.

use crate::cuda::backend::driver;
use crate::cuda::driver::{DevicePointer, StreamId};
use crate::{Error, RangeCheck, Result, ensure};

const MOST_CHECKS: usize = 4096;

/// Whether a check has failed, and a number that made it.
type Verdict = [i64; 2];

/// The checks of one graph.
pub(super) struct Checks {
    /// [`NBYTES`](Self::NBYTES) of memory that the graph keeps, with a verdict for each check.
    verdicts: DevicePointer,
    checks: Vec<RangeCheck>,
}

impl Checks {
    /// How much memory the verdicts need.
    pub const NBYTES: usize = MOST_CHECKS * size_of::<Verdict>();

    /// Starts a list with no checks.
    ///
    /// # Safety
    ///
    /// There are [`NBYTES`](Self::NBYTES) zeros at `verdicts`, which outlive the list's last use.
    pub unsafe fn new(verdicts: DevicePointer) -> Self {
        Self {
            verdicts,
            checks: Vec::new(),
        }
    }

    /// Adds a check, and returns the address of its verdict.
    pub fn add(&mut self, check: RangeCheck) -> Result<DevicePointer> {
        let place = self.checks.len();
        ensure!(
            place < MOST_CHECKS,
            Runtime,
            "a graph can check at most {MOST_CHECKS} tensors of indices or divisors.\n\
             Capture less work at a time."
        );
        self.checks.push(check);
        Ok(self.verdicts + (place * size_of::<Verdict>()) as u64)
    }

    /// Reads the verdicts, and clears them for the next replay.
    pub fn collect(&self, stream: StreamId) -> Result<()> {
        let mut verdicts = vec![Verdict::default(); self.checks.len()];
        let bytes = bytemuck::cast_slice_mut(&mut verdicts);
        // SAFETY: `new` was promised room for `MOST_CHECKS` verdicts, and `add` allows no more.
        unsafe { driver()?.copy_to_host(stream, self.verdicts, bytes)? };
        let Some(at) = verdicts.iter().position(|&[failed, _]| failed != 0) else {
            return Ok(());
        };
        let zeros = vec![0; size_of_val(&verdicts[..])];
        // SAFETY: these are the bytes that were just read.
        unsafe { driver()?.copy_to_device(stream, &zeros, self.verdicts)? };
        let error = (self.checks[at].error)(verdicts[at][1]);
        let message = format!("{error}\nA graph met it in a replay, and went on to wrong results.");
        Err(Error::new(error.kind(), message))
    }
}
