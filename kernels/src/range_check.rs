//! A check on the values of whole numbers, such as indices.

use std::fmt;
use std::ops::Range;

use crate::{Error, Result};

/// Which numbers are allowed, and what to say about one that is not.
pub struct RangeCheck {
    /// The numbers that pass.
    pub allowed: Range<i64>,
    /// One more that passes.
    pub exception: Option<i64>,
    /// Explains a number that did not.
    pub error: Box<dyn Fn(i64) -> Error + Send + Sync>,
}

impl RangeCheck {
    /// Checks numbers that are on the host.
    pub fn apply(&self, values: &[i64]) -> Result<()> {
        for &value in values {
            if !self.allowed.contains(&value) && Some(value) != self.exception {
                return Err((self.error)(value));
            }
        }
        Ok(())
    }
}

impl fmt::Debug for RangeCheck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("RangeCheck")
            .field("allowed", &self.allowed)
            .field("exception", &self.exception)
            .finish_non_exhaustive()
    }
}
