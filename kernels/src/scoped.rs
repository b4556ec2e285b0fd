//! Thread-local values that last for one call.

use std::cell::RefCell;
use std::thread::LocalKey;

type Slot<T> = LocalKey<RefCell<Option<T>>>;

/// Runs `body` with `value` in this thread's `slot`. The old value returns even if `body` panics.
pub(crate) fn with_replaced<T, R>(slot: &'static Slot<T>, value: T, body: impl FnOnce() -> R) -> R {
    struct Restore<T: 'static> {
        slot: &'static Slot<T>,
        old: Option<T>,
    }

    impl<T> Drop for Restore<T> {
        fn drop(&mut self) {
            self.slot.set(self.old.take());
        }
    }

    let old = slot.replace(Some(value));
    let _restore = Restore { slot, old };
    body()
}
