//! A run of training, an epoch at a time. It can be saved after any of them, and resumed.

use std::io::IsTerminal;
use std::path::Path;

use minitorch::checkpoint::Checkpoint;
use minitorch::dtype::Element;
use minitorch::nn::{Module, Sequential};
use minitorch::optim::{Adam, Optimizer};
use minitorch::{Result, Tensor, no_grad};

use crate::cli::Outcome;
use crate::data::Labelled;
use crate::options::Options;

const BATCH: usize = 128;
const LOSSES: &str = "training.losses";
const SETTINGS: &str = "settings";

pub struct Run<'a> {
    options: &'a Options,
    pixels: Vec<f32>,
    labels: Vec<i64>,
    /// The sizes of one image.
    image: [usize; 3],
    network: Sequential,
    optimizer: Optimizer<Adam>,
    /// The loss of each step so far.
    pub losses: Vec<f64>,
}

impl<'a> Run<'a> {
    /// Starts afresh, or from the checkpoint if there is one.
    pub fn open(options: &'a Options, train: &Labelled) -> Outcome<Self> {
        let (height, width) = (train.images.size(1)?, train.images.size(2)?);
        let classes = train.labels.amax(())?.item::<i64>()? as usize + 1;
        let count = train.labels.numel();
        println!("data: {count} images of {height} by {width} pixels in {classes} classes");

        minitorch::manual_seed(options.seed);
        let mut network = options.model.build(height, width, classes)?;
        network.to_device(options.device)?;
        let mut run = Self {
            options,
            pixels: train.images.to_vec()?,
            labels: train.labels.to_vec()?,
            image: [1, height, width],
            optimizer: adam(&network, options)?,
            network,
            losses: Vec::new(),
        };
        match options.checkpoint.as_deref() {
            Some(path) if path.exists() => run.resume(path)?,
            // A path that cannot be written is better found now than after an epoch.
            _ => run.save()?,
        }
        Ok(run)
    }

    pub fn epochs_done(&self) -> usize {
        self.losses.len() / self.batches()
    }

    /// Learns from each image once, in a new order, and returns the mean loss.
    pub fn epoch(&mut self) -> Result<f64> {
        let &Options {
            model,
            epochs,
            device,
            ..
        } = self.options;
        let (done, batches) = (self.epochs_done(), self.batches());
        self.optimizer
            .set_lr(model.learning_rate() * (epochs - done) as f64 / epochs as f64)?;

        // Reading a loss would make the CPU wait for the GPU, so they are read together at the end.
        let losses = Tensor::zeros_options([batches]).device(device).call()?;
        for (batch, rows) in self.order()?.chunks(BATCH).enumerate() {
            let images = pick(&self.pixels, &self.image, rows)?.to_device(device)?;
            let labels = pick(&self.labels, &[], rows)?.to_device(device)?;

            let loss = self.network.forward(&images)?.cross_entropy(&labels)?;
            self.optimizer.zero_grad();
            loss.backward()?;
            self.optimizer.step()?;

            losses.narrow(0, batch, 1)?.add_(loss.detach()?)?;
            if batch % 16 == 0 && std::io::stderr().is_terminal() {
                eprint!(
                    "epoch {:2}/{epochs}  {:3}%\r",
                    done + 1,
                    100 * batch / batches
                );
            }
        }
        self.losses
            .extend(losses.to_vec::<f32>()?.into_iter().map(f64::from));
        self.save()?;
        losses.mean()?.item()
    }

    /// Returns the likeliest class of each of `images`, `[n, height, width]`.
    pub fn guess(&self, images: &Tensor) -> Result<Vec<i64>> {
        let (count, mut guesses) = (images.size(0)?, Vec::new());
        for start in (0..count).step_by(BATCH) {
            let batch = images
                .narrow(0, start, BATCH.min(count - start))?
                .unsqueeze(1)?;
            let scores = no_grad(|| self.network.forward(&batch.to_device(self.options.device)?))?;
            guesses.extend(scores.argmax(1)?.to_vec::<i64>()?);
        }
        Ok(guesses)
    }

    fn batches(&self) -> usize {
        self.labels.len().div_ceil(BATCH)
    }

    fn order(&self) -> Result<Vec<i64>> {
        Tensor::randperm(self.labels.len())?.to_vec()
    }

    /// What a resumed run must have in common with the one that stopped.
    fn settings(&self) -> String {
        let Options { model, seed, .. } = self.options;
        let mut checksum = flate2::Crc::new();
        checksum.update(bytemuck::cast_slice(&self.labels));
        let (count, checksum) = (self.labels.len(), checksum.sum());
        format!("--model {model} --seed {seed} on {count} images (labels' CRC {checksum:08x})")
    }

    fn save(&self) -> Result<()> {
        let Some(path) = &self.options.checkpoint else {
            return Ok(());
        };
        let mut checkpoint = Checkpoint::of(&self.network)
            .with_optimizer(&self.optimizer)?
            .with_random_state(&[self.options.device])?;
        let losses = Tensor::from_slice(&self.losses, &[self.losses.len()])?;
        checkpoint.tensors.insert(LOSSES.to_owned(), losses);
        checkpoint
            .metadata
            .insert(SETTINGS.to_owned(), self.settings());
        checkpoint.save(path)
    }

    fn resume(&mut self, path: &Path) -> Outcome {
        let (saved, name, now) = (Checkpoint::load(path)?, path.display(), self.settings());
        let advice = "To start afresh, choose another --checkpoint.";
        let Some((then, losses)) = saved.metadata.get(SETTINGS).zip(saved.tensors.get(LOSSES))
        else {
            return Err(format!("{name} is not from this program.\n{advice}").into());
        };
        if *then != now {
            return Err(format!("{name} is from {then},\nnot {now}.\n{advice}").into());
        }
        saved.restore(&mut self.network)?;
        self.optimizer = adam(&self.network, self.options)?;
        saved.restore_optimizer(&mut self.optimizer)?;
        self.losses = losses.to_vec()?;
        if !saved.restore_random_state(&[self.options.device])? {
            // The file holds none. Drawing the past epochs' orders again leads to the same state.
            for _ in 0..self.epochs_done() {
                self.order()?;
            }
        }
        println!("resumed from {name}, after epoch {}", self.epochs_done());
        Ok(())
    }
}

fn adam(network: &Sequential, options: &Options) -> Result<Optimizer<Adam>> {
    Optimizer::new(
        network.parameters(),
        options.model.learning_rate(),
        Adam::default(),
    )
}

/// Copies some `rows` of a table, whose rows have the given sizes, into a tensor.
fn pick<T: Element>(table: &[T], row_sizes: &[usize], rows: &[i64]) -> Result<Tensor> {
    let width: usize = row_sizes.iter().product();
    let picked: Vec<_> = rows
        .iter()
        .map(|&row| &table[row as usize * width..][..width])
        .collect();
    Tensor::from_slice(&picked.concat(), &[&[rows.len()], row_sizes].concat())
}
