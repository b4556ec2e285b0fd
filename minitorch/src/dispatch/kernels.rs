//! Which of an operator's kernels serves a key: a back end's own comes before a composite one.

use super::{Kernel, Key, Table};

/// The kernels of one operator.
#[derive(Debug, Default)]
pub(super) struct Kernels {
    /// Those that were written for one key.
    pub own: Table,
    /// The one that is made of other operators, and so can serve any back end.
    pub composite: Table,
}

impl Kernels {
    /// Returns the kernel that serves `key`.
    pub fn get(&self, key: Key) -> Option<&Kernel> {
        self.own.get(key).or_else(|| self.composite.get(key))
    }
}
