//! Runs one thread of a loaded kernel for one turn. This file and `hooks.rs` are the only ones that
//! touch the kernel's memory or code.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr;
use std::sync::MutexGuard;

use super::Job;
use super::abi::{OnAccess, OnCall, Op, State};
use super::checker::Checker;
use super::copies::Copies;
use super::stop::{Stop, coordinates};
use super::system::{self, Fiber};
use crate::profile::Tracer;
use crate::{Fault, LANES};

/// Why a thread gave up its turn.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub op: Op,
    pub pc: u32,
    pub values: [u64; 4],
}

/// What the scheduler and the hooks share. Neither holds a borrow of it across a switch.
pub(super) struct Shared {
    pub checker: Checker,
    pub tracer: Option<Tracer>,
    pub copies: Copies,
    /// The running thread's index in its block.
    pub thread: usize,
    /// What the kernel has printed. As on a GPU, it shows when the launch ends.
    pub printed: String,
}

pub(super) struct Machine<'a> {
    pub job: &'a Job,
    pub shared: RefCell<Shared>,
    pub(super) state: *mut State,
    /// Left by a thread for the scheduler, and by the scheduler for a thread.
    pub(super) request: Cell<Option<Result<Request, Box<Stop>>>>,
    pub(super) reply: Cell<u64>,
    arguments: Vec<*const u8>,
    /// What `arguments` point into.
    argument_bytes: Vec<u128>,
    _turn: MutexGuard<'a, usize>,
}

/// A CUDA thread that has started.
pub(super) struct Context<'m> {
    fiber: Fiber,
    stack_top: u64,
    coordinates: [u32; 3],
    _machine: std::marker::PhantomData<&'m ()>,
}

impl<'a> Machine<'a> {
    pub fn new(job: &'a Job, shared: Shared) -> Self {
        // Each argument starts at a multiple of 16, as a float4 must.
        let (mut argument_bytes, mut starts) = (Vec::new(), Vec::new());
        for bytes in &job.arguments {
            starts.push(argument_bytes.len());
            argument_bytes.extend(bytes.chunks(16).map(|chunk| {
                u128::from_ne_bytes(std::array::from_fn(|i| chunk.get(i).copied().unwrap_or(0)))
            }));
        }
        let arguments = starts
            .iter()
            .map(|&at| argument_bytes[at..].as_ptr().cast())
            .collect();
        let turn = job.kernel.library().take_turn();
        let state = ptr::with_exposed_provenance_mut(*turn);
        let (request, reply) = Default::default();
        Self {
            job,
            shared: RefCell::new(shared),
            state,
            request,
            reply,
            arguments,
            argument_bytes,
            _turn: turn,
        }
    }

    /// The library up to the end of its first variables, and the arguments.
    pub fn read_only(&self) -> [Range<u64>; 2] {
        // SAFETY: we have the library's turn, and none of its code is running.
        let state = unsafe { &*self.state };
        let variables = [
            state.thread_idx,
            state.block_idx,
            state.block_dim,
            state.grid_dim,
        ];
        let end = variables
            .iter()
            .map(|at| at.addr() + size_of::<[u32; 3]>())
            .max()
            .unwrap_or(0);
        let arguments = self.argument_bytes.as_ptr_range();
        [
            self.job.kernel.library().base..end as u64,
            arguments.start.addr() as u64..arguments.end.addr() as u64,
        ]
    }

    pub fn dynamic_shared(&self) -> u64 {
        // SAFETY: we have the library's turn.
        unsafe { (*self.state).dynamic_shared }
    }

    /// The offset in the library of the call that returns to `return_address`.
    pub fn offset(&self, return_address: u64) -> u32 {
        return_address.wrapping_sub(self.job.kernel.library().base + 1) as u32
    }

    /// Prepares for a block, whose threads will call `on_access` and `on_call`.
    pub fn begin_block(&self, block: usize, on_access: OnAccess, on_call: OnCall) {
        let launch = self.job.launch;
        let mut shared = self.shared.borrow_mut();
        shared.checker.begin_block();
        shared.copies = Copies::default();
        // SAFETY: we have the library's turn, and none of its code is running. The context stays
        // valid because threads borrow `self`, and `drop` clears it.
        unsafe {
            let state = &mut *self.state;
            state.context = ptr::from_ref(self).cast();
            state.access = Some(on_access);
            state.call = Some(on_call);
            state.tracing = u64::from(shared.tracer.is_some());
            *state.grid_dim = launch.grid;
            *state.block_dim = launch.block;
            *state.block_idx = coordinates(block, launch.grid);
        }
    }

    pub fn start(&self, thread: usize) -> Context<'_> {
        let (state, call, arguments) = (
            self.state,
            self.job.kernel.library().call,
            self.arguments.as_ptr(),
        );
        // SAFETY: the context cannot outlive `self`. The runtime checks the stack pointer, the hooks
        // hold nothing when they suspend, and the launch checked the size of each argument.
        let fiber = unsafe { Fiber::new(move || ((*state).run_thread)(call, arguments)) };
        let coordinates = coordinates(thread, self.job.launch.block);
        Context {
            fiber,
            stack_top: 0,
            coordinates,
            _machine: std::marker::PhantomData,
        }
    }

    /// Runs a thread until it waits, ends, faults or has used `fuel`. After a fault or
    /// [`Op::Exit`] it must not run again.
    pub fn run(
        &self,
        thread: &mut Context,
        reply: u64,
        fuel: &mut i64,
    ) -> Result<Request, Box<Stop>> {
        self.reply.set(reply);
        // SAFETY: we have the library's turn, and its code runs only inside `resume`.
        let last_pc = unsafe {
            let state = self.state;
            *(*state).thread_idx = thread.coordinates;
            ((*state).fuel, (*state).stack_top) = (*fuel, thread.stack_top);
            (*state).stack_floor = thread.fiber.stack_floor();
            thread.fiber.resume();
            (*fuel, thread.stack_top) = ((*state).fuel, (*state).stack_top);
            (*state).last_pc
        };
        self.request.take().unwrap_or_else(|| {
            let cause = system::crash_signal().unwrap_or("it lost its way");
            let advice = "The line is where the thread's last run of straight code began. Look there and just after.";
            // A crash inside a hook would leave its borrow behind.
            let thread = self.shared.try_borrow().map(|it| it.checker.order.running()).unwrap_or_default();
            Err(Stop::new(Fault::Crash, cause, advice).by(thread, "crashes", self.offset(last_pc)))
        })
    }

    /// Gives a lane that waits at a matrix instruction the values of its whole warp.
    pub fn deliver_fragments(&self, to: &Request, fragments: [[u32; 3]; LANES]) {
        assert!(matches!(to.op, Op::Mma | Op::LoadSquares));
        // SAFETY: the runtime passed the address of such an array on the waiting lane's stack.
        unsafe {
            ptr::with_exposed_provenance_mut::<[[u32; 3]; LANES]>(to.values[3] as usize)
                .write(fragments)
        }
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        // SAFETY: we still have the library's turn.
        unsafe { (*self.state).context = ptr::null() }
    }
}
