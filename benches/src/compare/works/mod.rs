//! The work that is compared. A new row is a line in `cpu.rs` or `gpu.rs`, and its operation in
//! `peer.py`.

mod calls;
mod cpu;
mod gpu;
mod shapes;

use minitorch::{Device, Result, Tensor};

pub use self::shapes::training;
use crate::library::Library;
use crate::results::{Amount, Rival};

/// The peak of memory is read after each of these steps.
pub const STEPS: [usize; 2] = [5, 50];
/// Both sides draw [`PERIOD`] uniform numbers on the CPU after this seed, and so get the same.
pub const SEED: u64 = 0;

/// Drawing billions of numbers would take longer than the rest of a run, so an input repeats them:
/// the first input all of them, the second all but the first, and so on.
pub const PERIOD: usize = 1_000_003;

/// One call of the work, which allocates its result.
pub type Call = Box<dyn FnMut() -> Result<Tensor>>;

/// Turns the inputs into a call.
type Prepare = Box<dyn Fn(Vec<Tensor>) -> Result<Call>>;

/// Returns all the work. That which is swept has `scale` times its usual number of elements.
pub fn all(device: Device, scale: f64) -> Vec<Work> {
    let count = |usual: usize| (usual as f64 * scale).round() as usize;
    let side = |usual: usize| (usual as f64 * scale.sqrt() / 32.0).round() as usize * 32;
    if device == Device::Cpu {
        cpu::works(count, side)
    } else {
        gpu::works(count, side)
    }
}

/// One row of the table.
pub struct Work {
    pub name: String,
    /// What `peer.py` calls it.
    pub operation: &'static str,
    /// The sizes of the inputs.
    pub inputs: Vec<Vec<usize>>,
    pub amount: Amount,
    /// Who is timed beside us.
    pub rivals: Vec<Rival>,
    /// The relative difference from PyTorch's result that rounding can explain.
    pub tolerance: f64,
    pub in_mean: bool,
    /// Whether it is in the sweep over sizes.
    pub is_swept: bool,
    /// Whether it is in the sweep over threads.
    pub is_threaded: bool,
    /// The major compute capabilities that can run it.
    capabilities: std::ops::Range<u32>,
    prepare: Prepare,
}

impl Work {
    fn new(name: String, operation: &'static str, inputs: &[&[usize]], prepare: Prepare) -> Self {
        Self {
            name,
            operation,
            inputs: inputs.iter().map(|sizes| sizes.to_vec()).collect(),
            amount: Amount::Call,
            rivals: Vec::new(),
            tolerance: 1e-4,
            in_mean: false,
            is_swept: false,
            is_threaded: false,
            capabilities: 0..u32::MAX,
            prepare,
        }
    }

    /// Counts the inputs and `written` elements as traffic, and `flops` for each of the first's.
    fn streaming(self, written: usize, flops: usize) -> Self {
        let flops = flops * self.inputs[0].iter().product::<usize>();
        Self {
            amount: Amount::Traffic {
                bytes: self.input_bytes() + 4 * written,
                flops,
            },
            ..self
        }
    }

    fn beside(mut self, library: Library, target: impl Into<Option<f64>>) -> Self {
        self.rivals.push(Rival {
            library,
            target: target.into(),
        });
        self
    }

    fn swept(self) -> Self {
        Self {
            is_swept: true,
            ..self
        }
    }

    fn threaded(self) -> Self {
        Self {
            is_threaded: true,
            ..self
        }
    }

    fn input_bytes(&self) -> usize {
        self.inputs
            .iter()
            .map(|sizes| 4 * sizes.iter().product::<usize>())
            .sum()
    }

    /// Says why the device cannot run the work, if it cannot.
    pub fn obstacle(&self, device: Device) -> Result<Option<String>> {
        let Device::Cuda(index) = device else {
            return Ok(None);
        };
        let properties = minitorch_kernels::cuda::properties(index)?;
        let largest: usize = self
            .inputs
            .iter()
            .map(|sizes| sizes.iter().product())
            .max()
            .unwrap_or(0);
        // Each side holds its inputs and a result.
        let needed = 2 * (self.input_bytes() + 4 * largest);
        Ok(if !self.capabilities.contains(&properties.capability.0) {
            Some("this GPU lacks the instructions".into())
        } else if needed > properties.memory / 10 * 9 {
            Some(format!(
                "the two sides need {} GB",
                needed.div_ceil(1_000_000_000)
            ))
        } else {
            None
        })
    }

    /// Makes the inputs.
    pub fn prepare(&self, device: Device) -> Result<Call> {
        minitorch::manual_seed(SEED);
        let numbers = Tensor::rand([PERIOD])?.to_device(device)?;
        let inputs = self.inputs.iter().enumerate().map(|(index, sizes)| {
            let count: usize = sizes.iter().product();
            let period = count.min(PERIOD - index);
            let rows = numbers.narrow(0, index as i64, period as i64)?;
            let repeated = rows
                .expand([count.div_ceil(period), period])?
                .deep_clone()?;
            repeated
                .reshape([-1])?
                .narrow(0, 0, count as i64)?
                .view(&sizes[..])?
                .detach()
        });
        (self.prepare)(inputs.collect::<Result<_>>()?)
    }
}
