//! A GPU's generators, and which of them each thread draws from.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex};

use crate::cuda::device::properties;
use crate::cuda::driver::MAX_DEVICES;
use crate::cuda::lock;
use crate::scoped::with_replaced;
use crate::{Result, bail};

static SHARED: LazyLock<[Generator; MAX_DEVICES]> =
    LazyLock::new(|| std::array::from_fn(|_| Generator::new(Generator::DEFAULT_SEED)));

thread_local! {
    /// What this thread draws from in place of [`SHARED`].
    static CHOSEN: RefCell<Option<Generator>> = const { RefCell::new(None) };
}

/// A sequence of random numbers: PyTorch's `CUDAGeneratorImpl`. A clone is a handle to the same one.
///
/// Philox computes any word of a sequence from its position, so the state is only two numbers.
#[derive(Clone, Debug)]
pub struct Generator(Arc<Mutex<Position>>);

/// A place in a sequence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub seed: u64,
    /// How many 32-bit words have been used: always a multiple of 4.
    pub offset: u64,
}

impl Generator {
    /// The seed of a program that sets none.
    pub const DEFAULT_SEED: u64 = 67_280_421_310_721;

    /// Starts a sequence.
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Position { seed, offset: 0 })))
    }

    /// Returns a device's default generator, which all threads share.
    pub fn shared(device: usize) -> Result<Self> {
        properties(device)?;
        Ok(SHARED[device].clone())
    }

    /// Restarts the sequence.
    pub fn manual_seed(&self, seed: u64) {
        *lock(&self.0) = Position { seed, offset: 0 };
    }

    /// Returns the seed from which the sequence started.
    pub fn initial_seed(&self) -> u64 {
        lock(&self.0).seed
    }

    /// Returns all that decides the numbers to come: the seed and the offset, 8 bytes each.
    pub fn state(&self) -> Vec<u8> {
        let Position { seed, offset } = *lock(&self.0);
        [seed.to_le_bytes(), offset.to_le_bytes()].concat()
    }

    /// Goes back to a [`state`](Self::state). Any other bytes are an error, and change nothing.
    pub fn set_state(&self, state: &[u8]) -> Result<()> {
        let (&[seed, offset], []) = state.as_chunks() else {
            bail!(
                Runtime,
                "the random state has {} bytes.\nExpected the 16 of a state saved on a GPU.",
                state.len()
            );
        };
        let seed = u64::from_le_bytes(seed);
        let offset = u64::from_le_bytes(offset);
        if !offset.is_multiple_of(4) {
            bail!(
                Runtime,
                "these bytes are not a random state.\nExpected a saved state, unchanged."
            );
        }
        *lock(&self.0) = Position { seed, offset };
        Ok(())
    }

    /// Runs `body`, in which this thread draws from this generator on every GPU.
    pub fn serve<T>(&self, body: impl FnOnce() -> T) -> T {
        with_replaced(&CHOSEN, self.clone(), body)
    }
}

/// Restarts every device's default generator from `seed`. It needs no GPU.
///
/// The same seed gives the same numbers on the same [`backend`](crate::cuda::backend), but not
/// PyTorch's.
pub fn manual_seed(seed: u64) {
    for generator in SHARED.iter() {
        generator.manual_seed(seed);
    }
}

/// Sets aside `groups` groups of four words for this thread on `device`, and returns where they start.
pub(super) fn reserve(device: usize, groups: usize) -> Position {
    CHOSEN.with_borrow(|chosen| {
        let mut position = lock(&chosen.as_ref().unwrap_or(&SHARED[device]).0);
        let start = *position;
        position.offset = start.offset.wrapping_add(4 * groups as u64);
        start
    })
}
