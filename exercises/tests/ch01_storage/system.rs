//! The system's allocator, watched, so that a wrong `dealloc` is a message and not a crash.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ops::Range;

use minitorch::storage::{AlignedAllocator, Allocator};

/// One call to the system.
#[derive(Clone, Copy)]
pub struct Call {
    pub address: usize,
    pub request: Layout,
}

const NO_CALL: Call = Call {
    address: 0,
    request: Layout::new::<()>(),
};

thread_local! {
    static LAST_ZEROED: Cell<Option<Call>> = const { Cell::new(None) };
    /// The start and the end of the addresses whose `dealloc` is noted, and not carried out.
    static WATCHED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static FREES: Cell<(usize, Call)> = const { Cell::new((0, NO_CALL)) };
}

/// Returns [`AlignedAllocator`], hidden from the optimiser, which assumes that a call to the system's
/// allocator changes no variable.
pub fn aligned() -> &'static dyn Allocator {
    std::hint::black_box(&AlignedAllocator as &dyn Allocator)
}

/// Returns this thread's latest `alloc_zeroed`, if there has been one since it last asked.
pub fn take_last_zeroed() -> Option<Call> {
    LAST_ZEROED.take()
}

/// Returns how often `action` frees one of `addresses`, and its last call. The memory is leaked.
pub fn frees_within(addresses: Range<usize>, action: impl FnOnce()) -> (usize, Call) {
    WATCHED.set((addresses.start, addresses.end));
    action();
    WATCHED.set((0, 0));
    FREES.replace((0, NO_CALL))
}

struct Watcher;

#[global_allocator]
static WATCHER: Watcher = Watcher;

// SAFETY: all the memory is the system's, and to skip a `dealloc` only leaks.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, request: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same rules.
        unsafe { System.alloc(request) }
    }

    unsafe fn alloc_zeroed(&self, request: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same rules.
        let pointer = unsafe { System.alloc_zeroed(request) };
        let address = pointer.addr();
        LAST_ZEROED.set(Some(Call { address, request }));
        pointer
    }

    unsafe fn dealloc(&self, pointer: *mut u8, request: Layout) {
        let address = pointer.addr();
        let (start, end) = WATCHED.get();
        if (start..end).contains(&address) {
            let (count, _) = FREES.get();
            FREES.set((count + 1, Call { address, request }));
            return;
        }
        // SAFETY: the caller keeps the same rules.
        unsafe { System.dealloc(pointer, request) }
    }
}
