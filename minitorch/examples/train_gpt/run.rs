//! A run of training that can be stopped at any moment, and resumed as if it never had been.
//!
//! A step's batch and learning rate follow from its number. So the parameters, the optimiser's state,
//! the random state and the losses so far are all there is to save.

use std::fs;

use minitorch::Tensor;
use minitorch::checkpoint::Checkpoint;
use minitorch::gpt::{Gpt, learning_rate};
use minitorch::nn::Module;

use crate::batch::passages;
use crate::cli::Outcome;
use crate::options::Options;
use crate::pictures::loss_curve;
use crate::text::{self, Text};
use crate::trainer::Trainer;

pub const CHECKPOINT: &str = "checkpoint.safetensors";
pub const CURVE: &str = "loss.svg";
const LOSSES: &str = "training.losses";
const WARM_UP_STEPS: usize = 50;
const HELD_OUT_BATCHES: u64 = 8;

pub struct Run<'a> {
    options: &'a Options,
    text: Text,
    /// What a resumed run must have in common with the one that stopped.
    settings: Vec<(String, String)>,
    pub trainer: Trainer,
    /// One for each step that has been taken.
    pub losses: Vec<f64>,
}

impl<'a> Run<'a> {
    /// Starts afresh and saves that start, or resumes.
    pub fn open(options: &'a Options) -> Outcome<Self> {
        let path = options.out.join(CHECKPOINT);
        let text = Text::read(options.text.as_deref(), options.config.context)?;
        let settings = settings(options, &text);
        let saved = options
            .resume
            .then(|| resumable(options, &settings))
            .transpose()?;
        if saved.is_none() {
            claim(options)?;
        }

        minitorch::manual_seed(options.seed);
        let mut model = Gpt::new(options.config)?;
        model.to_device(options.device)?;
        if let Some((checkpoint, _)) = &saved {
            checkpoint
                .restore(&mut model)
                .map_err(|it| format!("{}: {it}", path.display()))?;
        }
        let mut trainer = Trainer::new(model, options.lr)?;
        trainer.micro_batch = options.micro_batch;
        let mut run = Self {
            options,
            text,
            settings,
            trainer,
            losses: Vec::new(),
        };
        match saved {
            Some((checkpoint, losses)) => {
                checkpoint.restore_optimizer(&mut run.trainer.optimizer)?;
                checkpoint.restore_random_state(&[options.device])?;
                run.losses = losses;
            }
            None => run.save()?,
        }
        Ok(run)
    }

    /// Returns how many steps have been taken.
    pub fn step(&self) -> usize {
        self.losses.len()
    }

    /// Takes one step, saves if it is time to, and returns the step's loss.
    pub fn advance(&mut self) -> Outcome<f64> {
        let &Options {
            steps,
            save_every,
            lr,
            seed,
            ..
        } = self.options;
        let lr = learning_rate(lr, self.step(), WARM_UP_STEPS, steps);
        self.trainer.optimizer.set_lr(lr)?;
        let rows = self.batch(
            self.text.parts().0,
            seed.rotate_left(32) ^ self.step() as u64,
        )?;
        let loss = self.trainer.step(&rows)?;
        self.losses.push(loss);
        if !loss.is_finite() {
            let advice = "Start again in another --out, with a lower --lr.";
            return Err(format!("the loss is {loss} at step {}.\n{advice}", self.step()).into());
        }
        if self.step().is_multiple_of(save_every) || self.step() == steps {
            self.save()?;
        }
        Ok(loss)
    }

    /// Returns the loss on text that it has never learnt from.
    pub fn held_out_loss(&self) -> minitorch::Result<f64> {
        let mut batches = Vec::new();
        for seed in 0..HELD_OUT_BATCHES {
            batches.push(self.batch(self.text.parts().1, seed)?);
        }
        self.trainer.mean_loss(&batches)
    }

    /// Writes a folder that the `gpt2` example and the transformers library can load.
    pub fn export(&self) -> Outcome {
        // The run may have been stopped between its last checkpoint and that one's curve.
        loss_curve(&self.options.out.join(CURVE), &self.losses)?;
        self.trainer.model.save(&self.options.out)?;
        let path = self.options.out.join("tokenizer.json");
        let written = fs::write(&path, text::tokenizer());
        Ok(written.map_err(|error| format!("cannot write {}: {error}.", path.display()))?)
    }

    fn batch(&self, part: &[u8], seed: u64) -> minitorch::Result<Tensor> {
        passages(
            part,
            self.options.batch,
            self.options.config.context + 1,
            seed,
        )
    }

    fn save(&self) -> Outcome {
        let Trainer {
            model, optimizer, ..
        } = &self.trainer;
        let mut checkpoint = Checkpoint::of(model)
            .with_optimizer(optimizer)?
            .with_random_state(&[self.options.device])?;
        checkpoint.metadata.extend(self.settings.clone());
        checkpoint.tensors.insert(
            LOSSES.into(),
            Tensor::from_slice(&self.losses, &[self.step()])?,
        );
        checkpoint.save(self.options.out.join(CHECKPOINT))?;
        loss_curve(&self.options.out.join(CURVE), &self.losses)
    }
}

/// Each is named after its flag.
fn settings(options: &Options, text: &Text) -> Vec<(String, String)> {
    let settings: [(&str, &dyn ToString); 8] = [
        ("text", &text.fingerprint()),
        ("batch", &options.batch),
        ("context", &options.config.context),
        ("width", &options.config.width),
        ("layers", &options.config.layers),
        ("heads", &options.config.heads),
        ("lr", &options.lr),
        ("seed", &options.seed),
    ];
    settings
        .map(|(name, value)| (name.to_owned(), value.to_string()))
        .into()
}

/// Returns the checkpoint and its losses, if it is from a run with these settings.
fn resumable(options: &Options, settings: &[(String, String)]) -> Outcome<(Checkpoint, Vec<f64>)> {
    let path = options.out.join(CHECKPOINT);
    let name = path.display();
    if !path.exists() {
        return Err(format!("there is no {name}.\nCheck --out, or start without --resume.").into());
    }
    let checkpoint = Checkpoint::load(&path)?;
    let foreign = || format!("{name} is not from this program.\nStart afresh, in another --out.");
    let losses = checkpoint
        .tensors
        .get(LOSSES)
        .and_then(|it| it.to_vec().ok())
        .ok_or_else(foreign)?;
    for (flag, now) in settings {
        let then = checkpoint.metadata.get(flag).ok_or_else(foreign)?;
        if then != now {
            let advice = "Give what it had, or start afresh in another --out.";
            return Err(format!("{name} has --{flag} {then}, not {now}.\n{advice}").into());
        }
    }
    Ok((checkpoint, losses))
}

/// Makes the folder, unless it holds a model or a run that a new run would overwrite.
fn claim(options: &Options) -> Outcome {
    let out = options.out.display();
    let mut ours = [CHECKPOINT, CURVE, "tokenizer.json"]
        .into_iter()
        .chain(Gpt::FILES);
    if let Some(file) = ours.find(|file| options.out.join(file).exists()) {
        let advice = "Go on with --resume, or choose another --out.";
        return Err(format!("{out} has a {file} already.\n{advice}").into());
    }
    let made = fs::create_dir_all(&options.out);
    Ok(made.map_err(|error| format!("cannot make {out}: {error}.\nChoose another --out."))?)
}
