//! The structures that we share with the C++ in `cxx/runtime.cpp` and `cxx/entry.h`.

use std::ffi::{c_char, c_void};

use crate::Operation;

/// Calls the kernel, given a pointer to each argument.
pub(super) type CallKernel = unsafe extern "C" fn(*const *const u8);

/// Hears of an access: the context, the address, the size, the operation, the pc and the frame.
pub(super) type OnAccess = unsafe extern "C" fn(*const c_void, u64, u64, Operation, u64, u64);

/// Serves a [`Call`], given the context.
pub(super) type OnCall = unsafe extern "C" fn(*const c_void, &Call) -> u64;

#[repr(C)]
pub(super) struct Entry {
    pub call: CallKernel,
    pub parameters: *const RawParameter,
    pub parameter_count: usize,
}

#[repr(C)]
pub(super) struct RawParameter {
    pub bytes: usize,
    pub describe: unsafe extern "C" fn() -> *const c_char,
}

/// The variables of a kernel's runtime.
#[repr(C)]
pub(super) struct State {
    /// Passed to the two hooks. Null between launches.
    pub context: *const c_void,
    pub access: Option<OnAccess>,
    pub call: Option<OnCall>,
    pub run_thread: unsafe extern "C" fn(CallKernel, *const *const u8),
    pub thread_idx: *mut [u32; 3],
    pub block_idx: *mut [u32; 3],
    pub block_dim: *mut [u32; 3],
    pub grid_dim: *mut [u32; 3],
    pub dynamic_shared: u64,
    /// How many more basic blocks the thread may run before it calls [`Op::Step`].
    pub fuel: i64,
    /// If not zero, every basic block calls [`Op::Step`].
    pub tracing: u64,
    pub stack_floor: u64,
    pub stack_top: u64,
    /// Where the latest basic block began.
    pub last_pc: u64,
}

/// Anything that a thread asks for, other than to access memory.
#[repr(C)]
pub(super) struct Call {
    pub op: Op,
    /// The return address in the kernel's code, and the frame that it returns to.
    pub pc: u64,
    pub frame: u64,
    pub values: [u64; 4],
}

/// What a [`Call`] asks for. The comments list its values.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(dead_code, reason = "the C++ side makes these")]
pub(super) enum Op {
    Step,
    Exit,
    /// A hash of the calls that led here; a predicate to count.
    Barrier,
    /// The mask.
    SyncWarp,
    ActiveMask,
    /// The mask; the predicate.
    Ballot,
    /// The mask; the value.
    Match,
    /// The mask; the value; the lane to read.
    Shuffle,
    /// Three fragments; where to put those of all lanes.
    Mma,
    /// The low and high halves of an address; 0; where to put those of all lanes.
    LoadSquares,
    /// Whether it reaches other blocks.
    Fence,
    /// The destination; the source; bytes to write; bytes to read.
    CopyAsync,
    CommitCopies,
    /// How many groups may stay unfinished.
    WaitForCopies,
    /// A variable's address; its size; its name; whether it is shared.
    Declare,
    /// The most threads that the kernel declares for a block.
    LaunchBounds,
    /// The text.
    Print,
    /// The condition's text.
    Assert,
    StackOverflow,
    LocalOverrun,
    /// The index; the name of the array's type.
    BadIndex,
    /// The address; the alignment that it lacks; whether that matters only in shared memory.
    Misaligned,
    DivideByZero,
}
