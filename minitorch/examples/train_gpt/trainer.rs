//! One step of training. The comparison with PyTorch times this very file.

use minitorch::autocast::autocast;
use minitorch::gpt::Gpt;
use minitorch::nn::Module;
use minitorch::optim::{AdamW, Optimizer, clip_grad_norm_};
use minitorch::{DType, Device, Result, Tensor, no_grad};
use minitorch_kernels::cuda::multiplies_halves;

const MAX_NORM: f64 = 1.0;

pub struct Trainer {
    pub model: Gpt,
    pub optimizer: Optimizer<AdamW>,
    /// The most rows that go through the model at once. It is at least 1.
    pub micro_batch: usize,
}

impl Trainer {
    /// The model must be on its device already.
    pub fn new(model: Gpt, lr: f64) -> Result<Self> {
        let rule = AdamW::default().betas(0.9, 0.99).weight_decay(0.1);
        Ok(Self {
            optimizer: Optimizer::new(model.parameters(), lr, rule)?,
            model,
            micro_batch: usize::MAX,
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
    ///
    /// The optimiser takes one step, with the gradients of this batch alone. They come from
    /// [`backward`](Self::backward), and are then clipped together to the norm `MAX_NORM`.
    pub fn step(&mut self, rows: &Tensor) -> Result<f64> {
        // exercise: gpt/train-step
        self.optimizer.zero_grad();
        let loss = self.backward(rows)?;
        clip_grad_norm_(&self.model.parameters(), MAX_NORM)?;
        self.optimizer.step()?;
        loss.item()
        // end exercise
    }

    /// Adds the gradient of the [loss](Self::loss) on `rows` to the parameters' gradients, and
    /// returns that loss.
    pub fn backward(&self, rows: &Tensor) -> Result<Tensor> {
        if rows.size(0)? > self.micro_batch {
            return self.accumulate(rows);
        }
        let loss = self.loss(rows)?;
        loss.backward()?;
        Ok(loss)
    }

    /// Does what [`backward`](Self::backward) does, for more than `self.micro_batch` rows.
    ///
    /// The model gets that many rows at a time, and the last time perhaps fewer. Each micro-batch's
    /// backward pass runs before the next one's forward pass. The gradients and the loss are those
    /// of the whole batch, but for rounding. The loss is 0-d, and does not require grad.
    fn accumulate(&self, rows: &Tensor) -> Result<Tensor> {
        // exercise: gpt/accumulate
        let count = rows.size(0)?;
        let mut losses = Vec::new();
        for start in (0..count).step_by(self.micro_batch) {
            let len = self.micro_batch.min(count - start);
            let weight = len as f64 / count as f64;
            let loss = (self.loss(&rows.narrow(0, start, len)?)? * weight)?;
            loss.backward()?;
            losses.push(loss.detach()?);
        }
        Tensor::stack(&losses)?.sum()
        // end exercise
    }

    /// Returns the mean [loss](Self::loss) of all the rows of `batches`.
    ///
    /// Every row has the same number of tokens, but the batches may have different numbers of rows.
    /// There is at least one row. The model gets at most `self.micro_batch` rows at a time, inside
    /// [`no_grad`](minitorch::no_grad).
    pub fn mean_loss(&self, batches: &[Tensor]) -> Result<f64> {
        // exercise: gpt/held-out
        let mut total = 0.0;
        let mut seen = 0;
        for rows in batches {
            let count = rows.size(0)?;
            for start in (0..count).step_by(self.micro_batch) {
                let len = self.micro_batch.min(count - start);
                let loss = no_grad(|| self.loss(&rows.narrow(0, start, len)?))?;
                total += loss.item::<f64>()? * len as f64;
            }
            seen += count;
        }
        Ok(total / seen as f64)
        // end exercise
    }
}
