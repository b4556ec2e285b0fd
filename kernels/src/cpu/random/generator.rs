//! The CPU's generators, and which of them each thread draws from.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use super::state::State;
use crate::Result;
use crate::scoped::with_replaced;

static SHARED: LazyLock<Generator> = LazyLock::new(|| Generator::new(Generator::DEFAULT_SEED));

thread_local! {
    /// What this thread draws from in place of [`SHARED`].
    static CHOSEN: RefCell<Option<Generator>> = const { RefCell::new(None) };
}

/// A sequence of random numbers: PyTorch's `CPUGeneratorImpl`. A clone is a handle to the same one.
#[derive(Clone)]
pub struct Generator(Arc<Mutex<State>>);

impl Generator {
    /// `c10::default_rng_seed_val`. A program that sets no seed draws the same numbers on every run.
    pub const DEFAULT_SEED: u64 = 67_280_421_310_721;

    /// Starts a sequence. Only the seed's low 32 bits decide the numbers.
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(State::new(seed))))
    }

    /// Returns the default generator, which all threads share.
    pub fn shared() -> Self {
        SHARED.clone()
    }

    /// Restarts the sequence.
    pub fn manual_seed(&self, seed: u64) {
        *self.lock() = State::new(seed);
    }

    /// Returns the seed from which the sequence started.
    pub fn initial_seed(&self) -> u64 {
        self.lock().seed
    }

    /// Returns all that decides the numbers to come.
    pub fn state(&self) -> Vec<u8> {
        self.lock().to_bytes()
    }

    /// Goes back to a [`state`](Self::state). Any other bytes are an error, and change nothing.
    pub fn set_state(&self, state: &[u8]) -> Result<()> {
        *self.lock() = State::from_bytes(state)?;
        Ok(())
    }

    /// Runs `body`, in which this thread draws from this generator, and not from the default one.
    pub fn serve<T>(&self, body: impl FnOnce() -> T) -> T {
        with_replaced(&CHOSEN, self.clone(), body)
    }

    pub(super) fn current() -> Self {
        CHOSEN
            .with_borrow(Clone::clone)
            .unwrap_or_else(Self::shared)
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        // Every state is a valid one.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator")
            .field("initial_seed", &self.initial_seed())
            .finish_non_exhaustive()
    }
}
