//! Which accesses are sure to happen before the running thread's next one.
//!
//! Time is counted in turns. A turn is one thread's run between two points at which it might
//! synchronise, so a turn's number says both who and when.

use super::stop::ThreadId;
use crate::LANES;

pub(super) struct Order {
    /// The thread that had each turn. Turn 0 stands for "before the launch".
    turns: Vec<ThreadId>,
    per_block: usize,
    /// The first turn of the running block, and its first since the latest barrier.
    block_start: u32,
    barrier: u32,
    /// `synced[thread][lane]`: that lane's turns before this one precede the thread, by `__syncwarp`.
    synced: Vec<[u32; LANES]>,
    /// Each block's latest turn that ended in `__threadfence`.
    device_fences: Vec<u32>,
    /// The running block's latest turn that ended in a fence of any kind.
    block_fence: u32,
    /// The running block's latest turn with an atomic operation.
    atomic: u32,
}

impl Order {
    pub fn new(per_block: usize) -> Self {
        Self {
            turns: vec![ThreadId::default()],
            per_block,
            block_start: 0,
            barrier: 0,
            synced: Vec::new(),
            device_fences: Vec::new(),
            block_fence: 0,
            atomic: 0,
        }
    }

    pub fn now(&self) -> u32 {
        self.turns.len() as u32 - 1
    }

    pub fn thread_of(&self, turn: u32) -> ThreadId {
        self.turns[turn as usize]
    }

    pub fn running(&self) -> ThreadId {
        self.thread_of(self.now())
    }

    pub fn begin_turn(&mut self, thread: ThreadId) {
        self.turns.push(thread);
    }

    pub fn begin_block(&mut self) {
        self.block_start = self.now() + 1;
        self.barrier = self.block_start;
        self.device_fences.push(0);
    }

    pub fn pass_barrier(&mut self) {
        self.barrier = self.now() + 1;
    }

    /// Orders the `threads` of one warp after all that any of them has done, or knew to be done.
    pub fn sync_warp(&mut self, threads: impl Iterator<Item = usize> + Clone) {
        self.synced.resize(self.per_block, [0; LANES]);
        let mut known = [0; LANES];
        for thread in threads.clone() {
            known = std::array::from_fn(|lane| known[lane].max(self.synced[thread][lane]));
            known[thread % LANES] = self.now() + 1;
        }
        threads.for_each(|thread| self.synced[thread] = known);
    }

    pub fn fence(&mut self, reaches_other_blocks: bool) {
        self.block_fence = self.now();
        if let (true, Some(fence)) = (reaches_other_blocks, self.device_fences.last_mut()) {
            *fence = self.block_fence;
        }
        self.begin_turn(self.running());
    }

    pub fn note_atomic(&mut self) {
        self.atomic = self.now();
    }

    /// Whether everything done in `turn` is sure to precede what the running thread does now.
    #[inline]
    pub fn precedes(&self, turn: u32) -> bool {
        turn == 0
            || (self.block_start..self.barrier).contains(&turn)
            || self.thread_of(turn) == self.running()
            || (!self.synced.is_empty() || self.block_fence != 0) && self.is_synchronised(turn)
    }

    /// A fence after the access and an atomic after the fence count as a message from one thread
    /// to the other, whatever the atomic's address: this may miss a race, but invents none.
    fn is_synchronised(&self, turn: u32) -> bool {
        let (block, other) = self.thread_of(turn).split(self.per_block);
        if turn < self.block_start {
            return self.device_fences[block] >= turn && self.atomic >= self.block_start;
        }
        let (_, thread) = self.running().split(self.per_block);
        let same_warp = other / LANES == thread / LANES;
        same_warp
            && self
                .synced
                .get(thread)
                .is_some_and(|known| known[other % LANES] > turn)
            || self.block_fence >= turn && self.atomic > turn
    }

    /// What would have ordered the running thread after `turn`.
    pub fn advice(&self, turn: u32) -> &'static str {
        let (block, other) = self.thread_of(turn).split(self.per_block);
        let (own_block, thread) = self.running().split(self.per_block);
        if block != own_block {
            "Blocks run in any order, and no barrier joins them. Give each its own elements, use \
             an atomic, or use a second launch."
        } else if other / LANES == thread / LANES {
            "The lanes of a warp need not move in step. Put __syncthreads() between the two, \
             give each thread its own element, or use an atomic."
        } else {
            "Nothing orders the two. Put __syncthreads() between them, give each thread its own \
             element, or use an atomic."
        }
    }
}
