//! A run of training, an epoch at a time. It can be saved after any of them, and resumed.

use std::io::IsTerminal;
use std::path::Path;

use minitorch::checkpoint::Checkpoint;
use minitorch::data::DataLoader;
use minitorch::nn::{Module, Sequential};
use minitorch::optim::{Adam, Optimizer};
use minitorch::train::{Evaluation, evaluate, train_epoch};
use minitorch::{Result, Tensor};

use crate::cli::Outcome;
use crate::data::Labelled;
use crate::options::Options;

const BATCH: usize = 128;
const LOSSES: &str = "training.losses";
const SETTINGS: &str = "settings";

pub struct Run<'a> {
    options: &'a Options,
    loader: DataLoader,
    labels: Vec<i64>,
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
            loader: loader(train, options)?.shuffle(true),
            labels: train.labels.to_vec()?,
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
        self.losses.len() / self.loader.batch_count()
    }

    /// Learns from each image once, in a new order, and returns the mean loss.
    pub fn epoch(&mut self) -> Result<f64> {
        let &Options { model, epochs, .. } = self.options;
        let done = self.epochs_done();
        self.optimizer
            .set_lr(model.learning_rate() * (epochs - done) as f64 / epochs as f64)?;

        let count = self.loader.batch_count();
        let batches = self.loader.batches()?.enumerate().map(|(index, batch)| {
            if index % 16 == 0 && std::io::stderr().is_terminal() {
                let percent = 100 * index / count;
                eprint!("epoch {:2}/{epochs}  {percent:3}%\r", done + 1);
            }
            batch
        });
        let loss_fn = Tensor::cross_entropy;
        let losses = train_epoch(&self.network, &mut self.optimizer, loss_fn, batches)?;
        self.losses
            .extend(losses.to_vec::<f32>()?.into_iter().map(f64::from));
        self.save()?;
        losses.mean()?.item()
    }

    /// Classifies the images of `test`.
    pub fn evaluate(&self, test: &Labelled) -> Result<Evaluation> {
        evaluate(&self.network, loader(test, self.options)?.batches()?)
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
                self.loader.sample_indices()?;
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

/// Serves the images as `[n, 1, height, width]`: they have one channel.
fn loader(data: &Labelled, options: &Options) -> Result<DataLoader> {
    let loader = DataLoader::new(&data.images.unsqueeze(1)?, &data.labels, BATCH)?;
    Ok(loader.device(options.device))
}
