//! One step of training. The comparison with PyTorch times this very file.

use minitorch::autocast::autocast;
use minitorch::gpt::Gpt;
use minitorch::nn::Module;
use minitorch::optim::{AdamW, Optimizer, clip_grad_norm_};
use minitorch::{DType, Device, Result, Tensor};
use minitorch_kernels::cuda::multiplies_halves;

const MAX_NORM: f64 = 1.0;

pub struct Trainer {
    pub model: Gpt,
    pub optimizer: Optimizer<AdamW>,
}

impl Trainer {
    /// The model must be on its device already.
    pub fn new(model: Gpt, lr: f64) -> Result<Self> {
        let rule = AdamW::default().betas(0.9, 0.99).weight_decay(0.1);
        Ok(Self {
            optimizer: Optimizer::new(model.parameters(), lr, rule)?,
            model,
        })
    }

    /// Returns what products are cast to: `bfloat16`, on a GPU that has tensor cores for it.
    pub fn narrow_dtype(&self) -> Option<DType> {
        let Device::Cuda(index) = self.model.device() else {
            return None;
        };
        multiplies_halves(index, DType::BF16).then_some(DType::BF16)
    }

    /// Returns the loss of guessing each token of `rows`, `[batch, tokens]`, from those before it.
    pub fn loss(&self, rows: &Tensor) -> Result<Tensor> {
        let device = self.model.device();
        let rows = rows.to_device(device)?;
        autocast(device, self.narrow_dtype(), || self.model.loss(&rows))
    }

    /// Learns from `rows`, and returns the loss that it had on them.
    pub fn step(&mut self, rows: &Tensor) -> Result<f64> {
        self.optimizer.zero_grad();
        let loss = self.loss(rows)?;
        loss.backward()?;
        clip_grad_norm_(&self.model.parameters(), MAX_NORM)?;
        self.optimizer.step()?;
        loss.item()
    }
}
