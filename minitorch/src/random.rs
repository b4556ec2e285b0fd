//! Saving and restoring random state, and generators of your own.
//!
//! ```
//! use minitorch::random::{rng_state, set_rng_state};
//! use minitorch::{Device, Tensor};
//!
//! let state = rng_state(Device::Cpu)?;
//! let first = Tensor::randn([3])?.to_vec::<f32>()?;
//! set_rng_state(Device::Cpu, &state)?;
//! assert_eq!(Tensor::randn([3])?.to_vec::<f32>()?, first);
//! # Ok::<(), minitorch::Error>(())
//! ```

use std::fmt;
use std::sync::Arc;

use crate::observer::notify;
use crate::registry::device_interface;
pub use crate::registry::manual_seed;
use crate::storage::interface::{DeviceGenerator, DeviceInterface};
use crate::{Device, Result, ScopeGuard};

/// Returns the state of the generator from which `device` draws: `torch.get_rng_state`.
pub fn rng_state(device: Device) -> Result<Vec<u8>> {
    Ok(Generator::default_of(device)?.state())
}

/// Makes `device` draw again what it drew after [`rng_state`] returned `state`.
pub fn set_rng_state(device: Device, state: &[u8]) -> Result<()> {
    Generator::default_of(device)?.set_state(state)
}

/// Runs `body`, and then puts back the random state of the CPU and of `devices`, however it ends.
///
/// `body` draws the numbers that were next anyway, and its result is returned. A device's state is
/// that of [`Generator::default_of`] it. If that fails for any device, `body` does not run.
pub fn fork_rng<T>(devices: &[Device], body: impl FnOnce() -> Result<T>) -> Result<T> {
    // exercise: guards/fork-rng
    let mut saved = Vec::new();
    for &device in [Device::Cpu].iter().chain(devices) {
        let generator = Generator::default_of(device)?;
        saved.push((generator.state(), generator));
    }
    let _restore = ScopeGuard::new(|| {
        for (state, generator) in saved {
            let _came_from_this_generator = generator.set_state(&state);
        }
    });
    body()
    // end exercise
}

/// A sequence of random numbers for one kind of device. A clone is a handle to the same sequence.
///
/// ```
/// use minitorch::random::Generator;
/// use minitorch::{Device, Tensor};
///
/// let generator = Generator::new(Device::Cpu)?;
/// generator.manual_seed(7);
/// let drawn = generator.serve(|| Tensor::rand([2]))?;
/// minitorch::manual_seed(7);
/// assert_eq!(drawn.to_vec::<f32>()?, Tensor::rand([2])?.to_vec::<f32>()?);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone)]
pub struct Generator {
    device: Device,
    sequence: Arc<dyn DeviceGenerator>,
}

impl Generator {
    /// Starts a sequence that shares its state with no other.
    pub fn new(device: Device) -> Result<Self> {
        Self::find(device, DeviceInterface::new_generator)
    }

    /// Returns the generator from which `device` draws unless it is told otherwise.
    pub fn default_of(device: Device) -> Result<Self> {
        Self::find(device, DeviceInterface::default_generator)
    }

    fn find(device: Device, ask: Ask) -> Result<Self> {
        let sequence = match ask(device_interface(device)?, device.index())? {
            Some(sequence) => sequence,
            None => ask(device_interface(Device::Cpu)?, 0)?.expect("the CPU has generators"),
        };
        Ok(Self {
            device,
            sequence: sequence.into(),
        })
    }

    /// Returns the device for which the generator was made.
    pub fn device(&self) -> Device {
        self.device
    }

    /// Restarts the sequence.
    pub fn manual_seed(&self, seed: u64) {
        notify("seeds the random numbers");
        self.sequence.manual_seed(seed);
    }

    /// Returns the seed from which the sequence started.
    pub fn initial_seed(&self) -> u64 {
        self.sequence.initial_seed()
    }

    /// Returns all that decides the numbers to come. The CPU's bytes are laid out as PyTorch's are.
    pub fn state(&self) -> Vec<u8> {
        notify("reads the random state");
        self.sequence.state()
    }

    /// Goes back to a [`state`](Self::state). Any other bytes are an error, and change nothing.
    pub fn set_state(&self, state: &[u8]) -> Result<()> {
        notify("sets the random state");
        self.sequence.set_state(state)
    }

    /// Runs `body`. What this thread draws meanwhile on this kind of device comes from this generator.
    pub fn serve<T>(&self, body: impl FnOnce() -> T) -> T {
        notify("draws from a generator of its own");
        let mut body = Some(body);
        let mut result = None;
        self.sequence
            .serve(&mut || result = body.take().map(|body| body()));
        result.expect("a generator calls the body once")
    }
}

/// One of the two methods by which an interface hands out a generator.
type Ask = fn(&(dyn DeviceInterface + 'static), usize) -> Result<Option<Box<dyn DeviceGenerator>>>;

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator")
            .field("device", &self.device)
            .field("initial_seed", &self.initial_seed())
            .finish()
    }
}
