//! Runs a block: warp by warp, and in each warp lane by lane, until each thread must wait.

use std::ops::Range;

use super::abi::Op;
use super::hooks::{on_access, on_call};
use super::machine::{Context, Machine, Request};
use super::stop::{Stop, ThreadId};
use crate::{Fault, LANES};

/// How many basic blocks a thread runs before the others get a turn, so that one can wait for another.
const SLICE: i64 = 1 << 15;

/// A thread, or a block, that runs more basic blocks than this is taken never to end.
const MOST_THREAD_STEPS: u64 = 1 << 25;
const MOST_BLOCK_STEPS: u64 = 1 << 28;

/// What a switch between threads counts as, so that a loop around a barrier is stopped as soon.
const STEPS_PER_TURN: u64 = 16;

#[derive(Clone, Copy)]
pub(super) enum Status {
    /// It can run, and its last request gets this reply.
    Ready(u64),
    Waiting(Request),
    Done,
}

pub(super) struct Thread<'m> {
    pub status: Status,
    context: Option<Context<'m>>,
    fuel: i64,
    steps: u64,
    /// Where it last gave up its turn.
    pc: u32,
}

pub(super) struct ThreadBlock<'m> {
    pub machine: &'m Machine<'m>,
    pub threads: Vec<Thread<'m>>,
    index: usize,
    steps: u64,
}

impl<'m> ThreadBlock<'m> {
    /// Runs the block of this index to its end, and returns how many steps it took.
    pub fn run(machine: &'m Machine<'m>, index: usize) -> Result<u64, Box<Stop>> {
        machine.begin_block(index, on_access, on_call);
        let new = |_| Thread {
            status: Status::Ready(0),
            context: None,
            fuel: 0,
            steps: 0,
            pc: 0,
        };
        let threads = (0..machine.job.launch.threads_per_block())
            .map(new)
            .collect();
        let mut block = Self {
            machine,
            threads,
            index,
            steps: 0,
        };
        let count = block.threads.len();
        loop {
            for first in (0..count).step_by(LANES) {
                block.run_warp(first..count.min(first + LANES))?;
            }
            if block
                .threads
                .iter()
                .all(|thread| matches!(thread.status, Status::Done))
            {
                return Ok(block.steps);
            }
            if !block
                .threads
                .iter()
                .any(|thread| matches!(thread.status, Status::Ready(_)))
            {
                block.pass_barrier()?;
            }
        }
    }

    pub fn id(&self, thread: usize) -> ThreadId {
        ThreadId::new(self.index, thread, self.threads.len())
    }

    pub fn waiting(&self, thread: usize) -> Option<&Request> {
        match &self.threads.get(thread)?.status {
            Status::Waiting(request) => Some(request),
            _ => None,
        }
    }

    fn run_warp(&mut self, warp: Range<usize>) -> Result<(), Box<Stop>> {
        self.threads[warp.clone()]
            .iter_mut()
            .for_each(|thread| thread.fuel = SLICE);
        loop {
            for thread in warp.clone() {
                if let (Status::Ready(reply), 0..) =
                    (self.threads[thread].status, self.threads[thread].fuel)
                {
                    self.take_turn(thread, reply)?;
                }
            }
            if !self.serve_warp_functions(warp.clone())? {
                break;
            }
        }
        if let Some(tracer) = &mut self.machine.shared.borrow_mut().tracer {
            tracer.replay_warp();
        }
        Ok(())
    }

    fn take_turn(&mut self, index: usize, reply: u64) -> Result<(), Box<Stop>> {
        let (id, machine) = (self.id(index), self.machine);
        let mut shared = machine.shared.borrow_mut();
        shared.checker.order.begin_turn(id);
        shared.thread = index;
        drop(shared);

        let thread = &mut self.threads[index];
        let context = thread.context.get_or_insert_with(|| machine.start(index));
        let fuel = thread.fuel;
        let request = machine.run(context, reply, &mut thread.fuel)?;
        let steps = (fuel - thread.fuel) as u64 + STEPS_PER_TURN;
        thread.steps += steps;
        self.steps += steps;
        thread.pc = request.pc;
        thread.status = match request.op {
            Op::Exit => {
                (thread.status, thread.context) = (Status::Done, None);
                return Ok(());
            }
            Op::Step => Status::Ready(0),
            _ => Status::Waiting(request),
        };
        let limits = [
            ("thread", thread.steps, MOST_THREAD_STEPS),
            ("block", self.steps, MOST_BLOCK_STEPS),
        ];
        if let Some((who, _, most)) = limits.into_iter().find(|&(_, steps, most)| steps > most) {
            let message = format!("a {who} is still running after {most} steps");
            let advice = "Check that the loop's variable changes and that its condition can fail. A \
                          block must not wait for another block. If the work is real, spread it out.";
            return Err(Stop::new(Fault::EndlessLoop, message, advice).by(
                id,
                "keeps running",
                request.pc,
            ));
        }
        Ok(())
    }

    /// No thread can run: either all are at one barrier, or they never will be.
    fn pass_barrier(&mut self) -> Result<(), Box<Stop>> {
        let all = 0..self.threads.len();
        if let Some(stuck) = all
            .clone()
            .find(|&it| self.waiting(it).is_some_and(|it| it.op != Op::Barrier))
        {
            return Err(self.deadlock(stuck));
        }
        let path = |thread| self.waiting(thread).map(|request| request.values[0]);
        let first = all
            .clone()
            .find(|&thread| path(thread).is_some())
            .unwrap_or(0);
        if let Some(other) = all.clone().find(|&thread| path(thread) != path(first)) {
            let arrived = all.filter(|&thread| path(thread) == path(first)).count();
            let message = format!(
                "only {arrived} of the block's {} threads reach this __syncthreads()",
                self.threads.len()
            );
            let advice = "Every thread of a block must reach the same barrier. Keep it out of branches \
                          and loops that depend on the thread, and do not return before it.";
            let stop = Stop::new(Fault::DivergentBarrier, message, advice);
            return Err(self.add_absent(
                stop.by(self.id(first), "waits here", self.threads[first].pc),
                other,
            ));
        }
        let count = all
            .filter_map(|thread| self.waiting(thread))
            .map(|it| it.values[1])
            .sum();
        self.threads
            .iter_mut()
            .for_each(|thread| thread.status = Status::Ready(count));
        self.machine
            .shared
            .borrow_mut()
            .checker
            .order
            .pass_barrier();
        Ok(())
    }

    /// Adds to `stop` what `thread` does in place of coming.
    pub fn add_absent(&self, stop: Box<Stop>, thread: usize) -> Box<Stop> {
        let action = if self.waiting(thread).is_some() {
            "waits here instead"
        } else {
            "has already returned"
        };
        stop.by(self.id(thread), action, self.threads[thread].pc)
    }
}
