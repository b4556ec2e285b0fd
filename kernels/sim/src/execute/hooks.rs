//! Where a kernel's calls arrive from the C++ runtime. They run on the kernel thread's own stack.

use std::ffi::{CStr, c_void};
use std::{ptr, slice};

use super::abi::{Call, Op};
use super::checker::Access;
use super::machine::{Machine, Request, Shared};
use super::stop::Stop;
use super::system;
use crate::{Fault, Operation};

/// A GPU's `printf` buffer holds as much.
const MOST_PRINTED: usize = 1 << 20;

/// # Safety
///
/// Only the runtime calls this, on a fiber, with the context that [`Machine::begin_block`] set.
pub(super) unsafe extern "C" fn on_access(
    context: *const c_void,
    address: u64,
    bytes: u64,
    operation: Operation,
    pc: u64,
    frame: u64,
) {
    // SAFETY: by the contract above.
    let machine = unsafe { &*context.cast::<Machine>() };
    let access = Access {
        address,
        bytes,
        operation,
        pc: machine.offset(pc),
    };
    let result = machine.access(&mut machine.shared.borrow_mut(), access, frame);
    if let Err(stop) = result {
        machine.request.set(Some(Err(stop)));
        // SAFETY: we are on a fiber. It is never resumed, so the access never happens.
        unsafe { system::suspend() };
    }
}

/// # Safety
///
/// As for [`on_access`]; and the call's values are what [`Op`] says.
pub(super) unsafe extern "C" fn on_call(context: *const c_void, call: &Call) -> u64 {
    // SAFETY: by the contract above.
    unsafe {
        let machine = &*context.cast::<Machine>();
        if call.op == Op::Step && (*machine.state).fuel >= 0 {
            machine.trace(&mut machine.shared.borrow_mut(), call);
            return 0;
        }
        let Some(request) = machine.serve(call).transpose() else {
            return 0;
        };
        machine.request.set(Some(request));
        system::suspend();
        machine.reply.get()
    }
}

impl Machine<'_> {
    #[inline]
    fn access(
        &self,
        shared: &mut Shared,
        access: Access,
        frame: u64,
    ) -> Result<Option<usize>, Box<Stop>> {
        let region = shared.checker.access(access)?;
        if let (Some(tracer), Some(index)) = (&mut shared.tracer, region)
            && let Some(space) = shared.checker.regions[index].space
        {
            let at = (self.depth(frame), access.pc);
            let offset = access.address - shared.checker.regions[index].start;
            tracer.access(
                shared.thread,
                at,
                (space, access.operation),
                (index, offset),
                access.bytes,
            );
        }
        Ok(region)
    }

    #[inline]
    fn trace(&self, shared: &mut Shared, call: &Call) {
        let Some(tracer) = &mut shared.tracer else {
            return;
        };
        let at = (self.depth(call.frame), self.offset(call.pc));
        match call.op {
            Op::Step => tracer.step(shared.thread, at),
            Op::Barrier => tracer.barrier(shared.thread, at),
            Op::Shuffle => tracer.shuffle(shared.thread, at),
            Op::Mma => tracer.matrix_product(shared.thread, at, shared.copies.any(shared.thread)),
            _ => {}
        }
    }

    /// How deep in the thread's stack `frame` is.
    fn depth(&self, frame: u64) -> u32 {
        // SAFETY: the machine has the library's turn.
        unsafe { (*self.state).stack_top.wrapping_sub(frame) as u32 }
    }

    /// Does what a thread can do alone. Returns a request if it needs the scheduler.
    ///
    /// # Safety
    ///
    /// The call's values are what [`Op`] says.
    #[inline(never)]
    unsafe fn serve(&self, call: &Call) -> Result<Option<Request>, Box<Stop>> {
        let shared = &mut *self.shared.borrow_mut();
        let (op, pc, [a, b, c, d]) = (call.op, self.offset(call.pc), call.values);
        let text = |at: u64| {
            // SAFETY: only applied to values that are C strings.
            unsafe { CStr::from_ptr(ptr::with_exposed_provenance(at as usize)) }.to_string_lossy()
        };
        let stop = match op {
            Op::Step
            | Op::Exit
            | Op::Barrier
            | Op::SyncWarp
            | Op::ActiveMask
            | Op::Ballot
            | Op::Match
            | Op::Shuffle
            | Op::Mma
            | Op::LoadSquares => {
                self.trace(shared, call);
                return Ok(Some(Request {
                    op,
                    pc,
                    values: call.values,
                }));
            }
            Op::Fence => {
                shared.checker.order.fence(a != 0);
                return Ok(None);
            }
            Op::CopyAsync => return self.start_copy(shared, call).map(|()| None),
            Op::CommitCopies => {
                shared.copies.commit(shared.thread);
                return Ok(None);
            }
            Op::WaitForCopies => return finish_copies(shared, a).map(|()| None),
            Op::Print => {
                if shared.printed.len() < MOST_PRINTED {
                    shared.printed += &text(a);
                }
                return Ok(None);
            }
            Op::Declare => {
                match shared
                    .checker
                    .declare(a, b as usize, d != 0, || text(c).into_owned())
                {
                    Ok(()) => return Ok(None),
                    Err(stop) => stop,
                }
            }
            Op::Misaligned if c != 0 && !shared.checker.is_shared(a) => return Ok(None),
            Op::Misaligned => shared.checker.misaligned(a, b),
            Op::LaunchBounds => Stop::new(
                Fault::InvalidLaunch,
                format!(
                    "a block has {} threads, but __launch_bounds__ allows {a}",
                    self.job.launch.threads_per_block()
                ),
                "A GPU refuses this launch. Use smaller blocks, or raise the bound.",
            ),
            Op::Assert => Stop::new(
                Fault::Assertion,
                format!("`{}` failed", text(a)),
                "A printf just before it will show the values.",
            ),
            Op::StackOverflow => Stop::new(
                Fault::StackOverflow,
                "calls nest more than 128 KiB deep",
                "Look for a function that calls itself without end.",
            ),
            Op::LocalOverrun => Stop::new(
                Fault::OutOfBounds,
                "a write runs past the end of a local array",
                "Check the indices of the pointers into this function's, or its caller's, arrays.",
            ),
            Op::BadIndex => Stop::new(
                Fault::OutOfBounds,
                format!(
                    "there is no element {} in an array of type {}",
                    a as i64,
                    text(b)
                ),
                "Check the index against the array's size, in each dimension.",
            ),
            Op::DivideByZero => Stop::new(
                Fault::DivisionByZero,
                "an integer is divided by zero",
                "A GPU would go on with a meaningless result. Check where the divisor comes from.",
            ),
        };
        Err(stop.by(shared.checker.order.running(), "stops here", pc))
    }

    /// Reads the source now. The destination counts as unwritten until the copy lands.
    fn start_copy(&self, shared: &mut Shared, call: &Call) -> Result<(), Box<Stop>> {
        let (pc, [to, from, bytes, read_bytes]) = (self.offset(call.pc), call.values);
        let mut data = Vec::new();
        let store = Access {
            address: to,
            bytes,
            operation: Operation::Store,
            pc,
        };
        let load = Access {
            address: from,
            bytes: read_bytes,
            operation: Operation::Load,
            pc,
        };
        let source = if read_bytes > 0 {
            self.access(shared, load, call.frame)?
        } else {
            None
        };
        let destination = self.access(shared, store, call.frame)?;
        let is_shared =
            |region: Option<usize>| region.is_some_and(|it| shared.checker.regions[it].is_shared());
        let Some(destination) =
            destination.filter(|_| is_shared(destination) && !is_shared(source))
        else {
            let message =
                "an asynchronous copy goes from global to shared memory, and this one does not";
            let stop = Stop::new(
                Fault::OutOfBounds,
                message,
                "Check the order of its arguments.",
            );
            return Err(stop.by(shared.checker.order.running(), "copies", pc));
        };
        if read_bytes > 0 {
            // SAFETY: the checker has just allowed this read.
            data.extend(unsafe {
                slice::from_raw_parts(
                    ptr::with_exposed_provenance::<u8>(from as usize),
                    read_bytes as usize,
                )
            });
        }
        data.resize(bytes as usize, 0);
        let region = &mut shared.checker.regions[destination];
        region.set_written((to - region.start) as usize, data.len(), false);
        shared.copies.start(shared.thread, to, data, pc);
        Ok(())
    }
}

fn finish_copies(shared: &mut Shared, unfinished_groups: u64) -> Result<(), Box<Stop>> {
    for copy in shared.copies.finish(shared.thread, unfinished_groups) {
        let bytes = copy.bytes.len();
        shared.checker.access(Access {
            address: copy.to,
            bytes: bytes as u64,
            operation: Operation::Store,
            pc: copy.pc,
        })?;
        // SAFETY: the checker has just allowed this write.
        unsafe {
            ptr::copy(
                copy.bytes.as_ptr(),
                ptr::with_exposed_provenance_mut(copy.to as usize),
                bytes,
            )
        };
    }
    Ok(())
}
