//! Numbers that the timed code must not know.

use std::hash::{BuildHasher, RandomState};

/// Returns a number that no worker can foresee.
pub fn secret() -> u64 {
    RandomState::new().hash_one(())
}
