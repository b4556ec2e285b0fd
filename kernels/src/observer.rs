//! Watching what a thread does, in order to repeat it later.
//!
//! `compile` and CUDA graphs both run a function once and write its work down. The layers below
//! them know of neither. They tell, and ask, whichever [`Observer`]s are watching the thread.

use std::any::Any;
use std::cell::RefCell;

use crate::{RangeCheck, Result, bail};

/// Something that watches a thread. The defaults ignore everything.
pub trait Observer {
    /// Hears of something that the thread did without an operator, such as "reads an element of a
    /// tensor". No list of operators would repeat it.
    fn notice(&self, _action: &'static str) {}

    /// Returns whether the observer writes down the work on `memory`, which is a back end's own
    /// type, in place of running it. The memory then has no values to read yet.
    fn defers(&self, _memory: &dyn Any) -> bool {
        false
    }

    /// Applies `check`, when the work runs, to the `len` numbers of `int64` from position `first`
    /// on in some `memory` that the observer [defers](Self::defers).
    fn check_later(
        &self,
        _memory: &dyn Any,
        _first: usize,
        _len: usize,
        _check: RangeCheck,
    ) -> Result<()> {
        bail!(
            NotImplemented,
            "this observer cannot check numbers later.\nRead the numbers, and check them."
        )
    }
}

thread_local! {
    /// Those that watch this thread, outermost first.
    static OBSERVERS: RefCell<Vec<&'static dyn Observer>> = const { RefCell::new(Vec::new()) };
}

/// Runs `body` with `observer` watching this thread, beside any that watch already.
pub fn observe<T>(observer: &'static dyn Observer, body: impl FnOnce() -> T) -> T {
    struct Leave;

    impl Drop for Leave {
        fn drop(&mut self) {
            OBSERVERS.with_borrow_mut(Vec::pop);
        }
    }

    OBSERVERS.with_borrow_mut(|observers| observers.push(observer));
    let _leave = Leave;
    body()
}

/// Tells this thread's observers of an action that is no operator: see [`Observer::notice`].
pub fn notify(action: &'static str) {
    with_observers(|observers| observers.iter().for_each(|it| it.notice(action)));
}

/// Returns whether anything watches this thread.
pub fn is_observed() -> bool {
    with_observers(|observers| !observers.is_empty())
}

/// Returns the observer that [defers](Observer::defers) this thread's work on `memory`.
pub fn deferring(memory: &dyn Any) -> Option<&'static dyn Observer> {
    with_observers(|observers| observers.iter().copied().find(|it| it.defers(memory)))
}

/// Gives the default while the thread is ending: a `drop` may still use a tensor then.
fn with_observers<T: Default>(body: impl FnOnce(&[&'static dyn Observer]) -> T) -> T {
    let result = OBSERVERS.try_with(|observers| body(&observers.borrow()));
    result.unwrap_or_default()
}
