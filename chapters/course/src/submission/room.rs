//! How much a submission may hold, and which files get that room first.

use std::fmt;

use crate::course::paths;

/// The bytes and the files that still fit.
#[derive(Clone, Copy)]
pub struct Room {
    bytes: u64,
    files: usize,
}

impl Room {
    /// For what a grader reads.
    pub const GRADED: Self = Self {
        bytes: 32 << 20,
        files: 5000,
    };
    /// For the rest of what `submit` packs.
    pub const OTHER: Self = Self {
        bytes: 64 << 20,
        files: 10_000,
    };
    /// For a workspace that is brought back, which may have been zipped by hand.
    pub const RESTORED: Self = Self {
        bytes: 512 << 20,
        files: 100_000,
    };

    /// Makes room for one file, or returns `false` if it does not fit.
    pub fn take(&mut self, size: u64) -> bool {
        let fits = size <= self.bytes && self.files > 0;
        if fits {
            self.bytes -= size;
            self.files -= 1;
        }
        fits
    }
}

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} MiB or {} files", self.bytes >> 20, self.files)
    }
}

/// Files get room in this order, so that data never crowds out code.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
pub enum Priority {
    Source,
    /// The progress, the lock file, and what code may include.
    Support,
    Other,
}

impl Priority {
    pub fn of(path: &str) -> Self {
        if paths::is_code(path) && paths::may_be_source(path) {
            Self::Source
        } else if paths::is_in_src(path) || path.starts_with(".minitorch/") || path == "Cargo.lock"
        {
            Self::Support
        } else {
            Self::Other
        }
    }
}
