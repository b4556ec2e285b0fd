//! Coroutines that can be abandoned at any point, even in a crash.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::mem::{self, MaybeUninit};
use std::ptr;
use std::sync::OnceLock;

use corosensei::stack::StackPointer;
use corosensei::{Coroutine, Yielder};

/// A thread may use the upper half. The lower half has room for one more frame of the largest size
/// that compiles, and for the hook that then stops the thread.
const STACK_BYTES: usize = 256 << 10;

struct Stack {
    memory: Box<[MaybeUninit<u8>]>,
    /// Unused bytes at the top, so that the stacks of a block do not share the same cache sets.
    stagger: usize,
}

// SAFETY: both ends are aligned and lie in `memory`. In place of a guard page, the runtime checks
// the stack pointer in every basic block (see `STACK_BYTES`).
unsafe impl corosensei::stack::Stack for Stack {
    fn base(&self) -> StackPointer {
        let top = self.memory.as_ptr_range().end.expose_provenance() - self.stagger;
        StackPointer::new(top & !15).unwrap_or(StackPointer::MAX)
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.memory.as_ptr().addr().next_multiple_of(16))
            .unwrap_or(StackPointer::MAX)
    }
}

thread_local! {
    static SPARE_STACKS: RefCell<Vec<Stack>> = const { RefCell::new(Vec::new()) };
    /// The way out of the fiber that is running on this thread, or null.
    static RUNNING: Cell<*const Yielder<(), ()>> = const { Cell::new(ptr::null()) };
    static CRASH: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// A function with a stack of its own, which can [`suspend`] itself.
pub struct Fiber {
    coroutine: Option<Coroutine<(), (), (), Stack>>,
    stack_floor: u64,
}

impl Fiber {
    /// # Safety
    ///
    /// What `body` borrows outlives the fiber. Dropping a fiber abandons its stack, so `body` holds
    /// nothing that needs dropping when it suspends. It keeps above [`stack_floor`](Self::stack_floor).
    pub unsafe fn new(body: impl FnOnce()) -> Self {
        catch_crashes();
        let spare = SPARE_STACKS
            .try_with(|stacks| stacks.borrow_mut().pop())
            .ok()
            .flatten();
        let stack = spare.unwrap_or_else(|| {
            let memory = Box::new_uninit_slice(STACK_BYTES);
            Stack {
                stagger: memory.as_ptr().addr() / STACK_BYTES % 61 * 64,
                memory,
            }
        });
        let stack_floor = (stack.memory.as_ptr().addr() + STACK_BYTES / 2) as u64;
        let start = |yielder: &Yielder<(), ()>, ()| {
            RUNNING.set(yielder);
            body();
        };
        // SAFETY: the caller vouches for the lifetime of `body`.
        let coroutine = Some(unsafe { Coroutine::with_stack_unchecked(stack, start) });
        Self {
            coroutine,
            stack_floor,
        }
    }

    /// The lowest address that its stack pointer may reach.
    pub fn stack_floor(&self) -> u64 {
        self.stack_floor
    }

    /// Runs it until it suspends or crashes. After a crash it must not be resumed.
    pub fn resume(&mut self) {
        if let Some(coroutine) = &mut self.coroutine {
            coroutine.resume(());
        }
        RUNNING.set(ptr::null());
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        if let Some(mut coroutine) = self.coroutine.take() {
            // SAFETY: by the contract of `new`, nothing on the stack needs dropping.
            unsafe { coroutine.force_reset() };
            let stack = coroutine.into_stack();
            let _ = SPARE_STACKS.try_with(|stacks| stacks.borrow_mut().push(stack));
        }
    }
}

/// Returns to whoever resumed the running fiber.
///
/// # Safety
///
/// A fiber is running on this thread.
pub unsafe fn suspend() {
    let yielder = RUNNING.get();
    // SAFETY: the yielder lives on the running fiber's stack.
    unsafe { (*yielder).suspend(()) };
    RUNNING.set(yielder);
}

/// Returns, once, what the fiber that last ran died of.
pub fn crash_signal() -> Option<&'static str> {
    CRASH.take()
}

const SIGNALS: [(c_int, &str); 5] = [
    (libc::SIGSEGV, "it jumped to, or used, a wild address"),
    (libc::SIGBUS, "it used an impossible address"),
    (libc::SIGILL, "it ran an illegal instruction"),
    (libc::SIGFPE, "an integer division overflowed"),
    (libc::SIGTRAP, "it ran into a trap"),
];

/// The handlers that were there before ours, in the order of [`SIGNALS`].
static EARLIER: OnceLock<[libc::sigaction; 5]> = OnceLock::new();

/// The last resort, for what no instrumentation sees, such as a call through a null pointer.
fn catch_crashes() {
    EARLIER.get_or_init(|| {
        // SAFETY: all zeros is a valid `sigaction`, and `on_signal` has the type for `SA_SIGINFO`.
        SIGNALS.map(|(signal, _)| unsafe {
            let (mut ours, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
            ours.sa_sigaction = on_signal as *const () as usize;
            // The handler may never return, so it must leave the signal unblocked.
            ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
            libc::sigaction(signal, &ours, &mut earlier);
            earlier
        })
    });
}

unsafe extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let index = SIGNALS
        .iter()
        .position(|&(number, _)| number == signal)
        .unwrap_or(0);
    if !RUNNING.get().is_null() {
        CRASH.set(Some(SIGNALS[index].1));
        // SAFETY: a fiber is running. This leaves the handler for good, as `siglongjmp` would.
        unsafe { suspend() };
    }
    // Not a kernel's crash: do whatever would have happened without us.
    let Some(earlier) = EARLIER.get().map(|all| &all[index]) else {
        return;
    };
    // SAFETY: `earlier` came from the system, and its flags say which type its handler has.
    unsafe {
        if earlier.sa_flags & libc::SA_SIGINFO != 0 && earlier.sa_sigaction > libc::SIG_IGN {
            type Handler = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
            mem::transmute::<usize, Handler>(earlier.sa_sigaction)(signal, info, context);
        } else {
            libc::sigaction(signal, earlier, ptr::null_mut());
            libc::raise(signal);
        }
    }
}

/// The address at which the library that holds `symbol` is loaded.
pub fn library_base(symbol: *const c_void) -> u64 {
    // SAFETY: all zeros is a valid `Dl_info`, and `dladdr` accepts any address.
    unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        libc::dladdr(symbol, &mut info);
        info.dli_fbase.addr() as u64
    }
}
