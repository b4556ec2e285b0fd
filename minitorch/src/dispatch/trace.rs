//! Watching calls go by: a whole feature made of one key and one fallback.

use std::cell::{Cell, RefCell};
use std::fmt;

use super::{Call, Key, Outputs, including};
use crate::{Result, ScopeGuard};

/// One call that [`trace`] saw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TracedCall {
    /// The operator's full name.
    pub operator: String,
    /// The call's highest backend: where it would be computed.
    pub backend: Option<Key>,
    /// How many traced calls were under way when it began.
    pub depth: usize,
}

/// The calls that [`trace`] saw, in the order in which they began. It prints as a tree.
#[derive(Clone, Debug)]
pub struct Trace(pub Vec<TracedCall>);

thread_local! {
    static LOG: RefCell<Vec<TracedCall>> = const { RefCell::new(Vec::new()) };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Runs `body`, and returns its result with every operator call that it made on this thread.
///
/// A trace inside another keeps its calls to itself.
pub fn trace<T>(body: impl FnOnce() -> T) -> (T, Trace) {
    let outer_log = LOG.take();
    let outer_depth = DEPTH.take();
    let _resume_outer = ScopeGuard::new(|| {
        LOG.set(outer_log);
        DEPTH.set(outer_depth);
    });
    let result = including(Key::Tracer, body);
    (result, Trace(LOG.take()))
}

/// The fallback for [`Key::Tracer`]: pushes a [`TracedCall`] on to `LOG`, then redispatches.
///
/// The entry's depth is `DEPTH`, which is one higher while the call is under way, and back to what
/// it was afterwards, whether the call succeeds or fails.
pub fn trace_call(call: &Call) -> Result<Outputs> {
    // exercise: dispatcher/trace
    let depth = DEPTH.get();
    let operator = call.operator.schema().name().to_owned();
    let backend = call.keys.iter().filter(|key| key.is_backend()).max();
    LOG.with_borrow_mut(|log| {
        log.push(TracedCall {
            operator,
            backend,
            depth,
        })
    });
    DEPTH.set(depth + 1);
    let _leave = ScopeGuard::new(|| DEPTH.set(depth));
    call.redispatch()
    // end exercise
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for call in &self.0 {
            write!(f, "{}{}", "  ".repeat(call.depth), call.operator)?;
            if let Some(backend) = call.backend {
                write!(f, " [{backend:?}]")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
