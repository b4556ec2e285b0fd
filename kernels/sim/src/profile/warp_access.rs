//! One memory instruction of one warp, and what it costs a GPU.

use std::fmt;

use super::Traffic;
use crate::LANES;

/// Global memory moves in sectors of this many bytes.
pub(super) const SECTOR_BYTES: u64 = 32;

/// Consecutive 4-byte words of shared memory lie in consecutive banks, of which there are this many.
pub(super) const BANKS: usize = 32;

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The device's buffers.
    Global,
    /// A block's `__shared__` arrays.
    Shared,
}

/// A kind of access.
// The C++ runtime passes these by number.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// A read.
    Load,
    /// A write.
    Store,
    /// A read and a write that nothing can come between.
    Atomic,
}

impl Operation {
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Load => "reads",
            Self::Store => "writes",
            Self::Atomic => "updates atomically",
        }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Global {
            "global"
        } else {
            "shared"
        })
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["load", "store", "atomic"][*self as usize])
    }
}

/// What the lanes of a warp access in one request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WarpAccess {
    /// The memory that they access.
    pub space: Space,
    /// What they do to it.
    pub operation: Operation,
    /// How many bytes each lane accesses: 1, 2, 4, 8 or 16.
    pub bytes: u64,
    /// Each active lane's offset in its buffer or array. If the lanes use several, each further one
    /// counts as starting 2^32 bytes on.
    pub offsets: [Option<u64>; LANES],
}

impl WarpAccess {
    /// Its cost, as one request.
    pub fn traffic(&self) -> Traffic {
        let bytes = self.offsets.iter().flatten().count() as u64 * self.bytes;
        let mut traffic = Traffic {
            requests: 1,
            bytes,
            ..Traffic::default()
        };
        match self.space {
            Space::Global => traffic.sectors = distinct(&self.offsets, SECTOR_BYTES).count() as u64,
            Space::Shared => {
                let phases = self.offsets.chunks(self.lanes_per_phase());
                traffic.bank_conflicts = phases.map(|lanes| passes(lanes).saturating_sub(1)).sum();
            }
        }
        traffic
    }

    /// Shared memory serves 128 bytes at a time, so lanes that each want 8 or 16 bytes go in halves
    /// or quarters of the warp, and only lanes of the same phase can conflict. Loads go twice as
    /// many at a time if neighbouring lanes pair up on the same address.
    pub(super) fn lanes_per_phase(&self) -> usize {
        let pair_up = |distance: usize| {
            (0..LANES).all(
                |lane| match (self.offsets[lane], self.offsets[lane ^ distance]) {
                    (Some(own), Some(other)) => own == other,
                    _ => true,
                },
            )
        };
        let lanes = 4 * BANKS / self.bytes.max(4) as usize;
        let paired =
            lanes < LANES && self.operation == Operation::Load && (pair_up(1) || pair_up(2));
        if paired { 2 * lanes } else { lanes }
    }
}

/// The numbers of the units of `unit` bytes that the offsets fall in, each once, in order.
pub(super) fn distinct(offsets: &[Option<u64>], unit: u64) -> impl Iterator<Item = u64> + use<> {
    let (mut units, mut count) = ([0; LANES], 0);
    for offset in offsets.iter().flatten() {
        units[count] = offset / unit;
        count += 1;
    }
    units[..count].sort_unstable();
    (0..count)
        .filter(move |&at| at == 0 || units[at] != units[at - 1])
        .map(move |at| units[at])
}

/// The most different words that these lanes want from one bank. Wide accesses are aligned, so
/// their first words conflict exactly when the rest do.
pub(super) fn passes(offsets: &[Option<u64>]) -> u64 {
    let mut words_in_bank = [0; BANKS];
    distinct(offsets, 4).for_each(|word| words_in_bank[word as usize % BANKS] += 1);
    words_in_bank.into_iter().max().unwrap_or(0)
}
