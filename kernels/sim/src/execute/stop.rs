//! A fault as the executor knows it, before numbers are turned into lines and coordinates.

use super::Job;
use crate::{Fault, Finding, Witness};

/// A thread's index among all those of its launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ThreadId(u32);

impl ThreadId {
    pub fn new(block: usize, thread: usize, per_block: usize) -> Self {
        Self((block * per_block + thread) as u32)
    }

    /// Its block's index, and its own in the block.
    pub fn split(self, per_block: usize) -> (usize, usize) {
        (self.0 as usize / per_block, self.0 as usize % per_block)
    }
}

/// Why a launch cannot go on.
pub(super) struct Stop {
    pub fault: Fault,
    message: String,
    advice: &'static str,
    witnesses: Vec<(ThreadId, &'static str, u32)>,
}

impl Stop {
    #[cold]
    pub fn new(fault: Fault, message: impl Into<String>, advice: &'static str) -> Box<Self> {
        Box::new(Self {
            fault,
            message: message.into(),
            advice,
            witnesses: Vec::new(),
        })
    }

    /// Adds that `thread` does `action` at the offset `pc` in the library.
    pub fn by(mut self: Box<Self>, thread: ThreadId, action: &'static str, pc: u32) -> Box<Self> {
        self.witnesses.push((thread, action, pc));
        self
    }

    pub fn explain(self, job: &Job) -> Finding {
        let offsets: Vec<u32> = self.witnesses.iter().map(|&(_, _, pc)| pc).collect();
        let origins = job.kernel.origins(&offsets);
        let witnesses = self
            .witnesses
            .iter()
            .zip(origins)
            .map(|(&(id, action, _), origin)| {
                let (block, thread) = id.split(job.launch.threads_per_block());
                let (block, thread) = (
                    coordinates(block, job.launch.grid),
                    coordinates(thread, job.launch.block),
                );
                let mut lines = origin.lines.into_iter();
                Witness {
                    block,
                    thread,
                    action,
                    line: lines.next(),
                    callers: lines.collect(),
                }
            });
        let (witnesses, kernel) = (witnesses.collect(), job.kernel.name().to_owned());
        Finding {
            fault: self.fault,
            kernel,
            message: self.message,
            witnesses,
            advice: self.advice,
        }
    }
}

/// The x, y and z of the `index`th thread or block. x changes fastest.
pub(super) fn coordinates(index: usize, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let index = index as u32;
    [index % x, index / x % y, index / x / y]
}
