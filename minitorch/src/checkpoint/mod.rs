//! Checkpoints: named tensors in a safetensors file, which PyTorch reads and writes too.
//!
//! Parameters go under their own names. What only a training run needs goes under `training.`.

mod read;
pub(crate) mod replace;
mod write;

use std::collections::BTreeMap;

use safetensors::Dtype;

use crate::nn::{Module, replace_parameters};
use crate::optim::{Optimizer, Remembered, Rule};
use crate::random::{Generator, rng_state, set_rng_state};
use crate::{DType, Device, Result, Tensor, bail, no_grad};

/// The key, in the metadata, of the version of what we keep under `training.`.
const VERSION_KEY: &str = "minitorch";
const VERSION: u32 = 1;
/// The key under which the transformers library looks for `pt`.
const FORMAT_KEY: &str = "format";
pub(crate) const TRAINING: &str = "training.";
const RANDOM: &str = "training.random.";
const OPTIMIZER: &str = "training.optimizer.";

const DTYPES: [(DType, Dtype); 11] = [
    (DType::Bool, Dtype::BOOL),
    (DType::U8, Dtype::U8),
    (DType::I8, Dtype::I8),
    (DType::I16, Dtype::I16),
    (DType::I32, Dtype::I32),
    (DType::I64, Dtype::I64),
    (DType::F16, Dtype::F16),
    (DType::BF16, Dtype::BF16),
    (DType::F32, Dtype::F32),
    (DType::F64, Dtype::F64),
    (DType::C64, Dtype::C64),
];

/// The contents of a safetensors file. It holds handles, and shares their memory.
///
/// ```
/// use minitorch::checkpoint::Checkpoint;
/// use minitorch::nn::Linear;
/// use minitorch::{Device, Tensor};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("run.safetensors");
/// let mut layer = Linear::new(3, 2)?;
/// let checkpoint = Checkpoint::of(&layer).with_random_state(&[Device::Cpu])?;
/// checkpoint.save(&path)?;
/// let next = Tensor::rand([1])?.item::<f32>()?;
///
/// let saved = Checkpoint::load(&path)?;
/// saved.restore(&mut layer)?;
/// saved.restore_random_state(&[Device::Cpu])?;
/// assert_eq!(Tensor::rand([1])?.item::<f32>()?, next);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checkpoint {
    /// By name.
    pub tensors: BTreeMap<String, Tensor>,
    /// Any text, by any key but `format` and `minitorch`, which the file keeps for itself.
    pub metadata: BTreeMap<String, String>,
}

impl Checkpoint {
    /// Collects the parameters of `module`.
    pub fn of(module: &dyn Module) -> Self {
        Self {
            tensors: module.named_parameters().into_iter().collect(),
            ..Self::default()
        }
    }

    /// Adds the state of `optimizer`.
    pub fn with_optimizer<R: Rule<State: Remembered>>(
        mut self,
        optimizer: &Optimizer<R>,
    ) -> Result<Self> {
        for (name, tensor) in optimizer.state_dict()? {
            self.tensors.insert(format!("{OPTIMIZER}{name}"), tensor);
        }
        Ok(self)
    }

    /// Adds the random state of the CPU and of `devices`, so that a resumed run draws the numbers
    /// that this one is about to.
    pub fn with_random_state(mut self, devices: &[Device]) -> Result<Self> {
        for &device in [Device::Cpu].iter().chain(devices) {
            let state = rng_state(device)?;
            let tensor = Tensor::from_slice(&state, &[state.len()])?;
            self.tensors.insert(format!("{RANDOM}{device}"), tensor);
        }
        Ok(self)
    }

    /// Gives each parameter of `module` the elements of the tensor of its name.
    ///
    /// They are written in place, so an optimiser that holds the parameters goes on with the new
    /// values. A fake parameter is replaced by a real one of its dtype, on its device.
    ///
    /// A tensor that is missing, misshapen or left over is an error, which changes nothing.
    pub fn restore(&self, module: &mut dyn Module) -> Result<()> {
        self.check_fits(&module.named_parameters())?;
        replace_parameters(module, |name, parameter| {
            let saved = self.tensors[name].detach()?;
            if parameter.has_data() {
                return no_grad(|| parameter.copy_(&saved));
            }
            saved
                .to_dtype(parameter.dtype())?
                .to_device(parameter.device())?
                .requires_grad_(parameter.requires_grad())
        })
    }

    /// Gives `optimizer` the state that [`Checkpoint::with_optimizer`] added.
    pub fn restore_optimizer<R: Rule<State: Remembered>>(
        &self,
        optimizer: &mut Optimizer<R>,
    ) -> Result<()> {
        let mut state = BTreeMap::new();
        for (name, tensor) in &self.tensors {
            if let Some(name) = name.strip_prefix(OPTIMIZER) {
                state.insert(name.to_owned(), tensor.clone());
            }
        }
        optimizer.load_state_dict(&state)
    }

    /// Gives the CPU and `devices` the state that [`Checkpoint::with_random_state`] added, and
    /// returns whether there was any. Call it last, since making a model draws random numbers.
    ///
    /// A run may move to another device. One of the same kind takes over the saved device's state,
    /// and one of another kind keeps its own. An error changes nothing.
    pub fn restore_random_state(&self, devices: &[Device]) -> Result<bool> {
        let mut states = Vec::new();
        for &device in [Device::Cpu].iter().chain(devices) {
            if let Some(saved) = self.random_state_for(device) {
                let state = saved.to_vec::<u8>()?;
                // A generator that nothing draws from finds out whether the bytes are a state.
                Generator::new(device)?.set_state(&state)?;
                states.push((device, state));
            }
        }
        for (device, state) in &states {
            set_rng_state(*device, state)?;
        }
        Ok(!states.is_empty())
    }

    fn random_state_for(&self, device: Device) -> Option<&Tensor> {
        if let Some(own) = self.tensors.get(&format!("{RANDOM}{device}")) {
            return Some(own);
        }
        let kind = format!("{RANDOM}{}:", device.kind_name());
        let found = self
            .tensors
            .iter()
            .find(|(name, _)| name.starts_with(&kind));
        found.map(|(_, state)| state)
    }

    fn check_fits(&self, parameters: &[(String, Tensor)]) -> Result<()> {
        let mut faults = Vec::new();
        for (name, parameter) in parameters {
            match self.tensors.get(name).map(Tensor::sizes) {
                None => faults.push(format!("{name} is missing")),
                Some(sizes) if sizes != parameter.sizes() => faults.push(format!(
                    "{name} has sizes {sizes:?}, not {:?}",
                    parameter.sizes()
                )),
                Some(_) => {}
            }
        }
        let is_expected =
            |name: &str| name.starts_with(TRAINING) || parameters.iter().any(|it| it.0 == name);
        let left_over = self.tensors.keys().filter(|name| !is_expected(name));
        faults.extend(left_over.map(|name| format!("{name} is not a parameter")));
        if faults.is_empty() {
            return Ok(());
        }
        if faults.len() > 3 {
            let others = faults.split_off(3).len();
            faults.push(format!("and {others} more"));
        }
        bail!(
            Value,
            "the checkpoint does not fit the model: {}.\n\
             Expected one saved from a model with the same layers and sizes.",
            faults.join("; ")
        )
    }
}
