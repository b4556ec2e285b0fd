//! Asynchronous copies, which land only when their thread waits for them.

use std::collections::HashMap;

/// Bytes on their way to shared memory.
pub(super) struct PendingCopy {
    pub to: u64,
    pub bytes: Vec<u8>,
    pub pc: u32,
    group: u64,
}

#[derive(Default)]
struct Thread {
    pending: Vec<PendingCopy>,
    committed_groups: u64,
}

/// The copies under way in a block, by thread.
#[derive(Default)]
pub(super) struct Copies(HashMap<usize, Thread>);

impl Copies {
    pub fn start(&mut self, thread: usize, to: u64, bytes: Vec<u8>, pc: u32) {
        let thread = self.0.entry(thread).or_default();
        // Only a loop that never waits could queue more than shared memory holds.
        thread.pending.retain(|earlier| earlier.to != to);
        thread.pending.push(PendingCopy {
            to,
            bytes,
            pc,
            group: thread.committed_groups,
        });
    }

    /// Whether one of the thread's copies has not yet landed.
    pub fn any(&self, thread: usize) -> bool {
        self.0
            .get(&thread)
            .is_some_and(|thread| !thread.pending.is_empty())
    }

    pub fn commit(&mut self, thread: usize) {
        self.0.entry(thread).or_default().committed_groups += 1;
    }

    /// Takes the copies of all committed groups but the latest `unfinished_groups`.
    pub fn finish(&mut self, thread: usize, unfinished_groups: u64) -> Vec<PendingCopy> {
        let thread = self.0.entry(thread).or_default();
        let first_unfinished = thread.committed_groups.saturating_sub(unfinished_groups);
        thread
            .pending
            .extract_if(.., |copy| copy.group < first_unfinished)
            .collect()
    }
}
