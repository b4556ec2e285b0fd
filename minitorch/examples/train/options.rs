//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use minitorch::Device;

use crate::cli::Outcome;
use crate::models::Model;

pub const USAGE: &str = "\
Trains a network to classify images.

  --model MODEL      mlp, with one hidden layer, or cnn, with two convolutions (default: mlp)
  --data DIR         IDX files named as in MNIST and Fashion-MNIST, gzipped or not
                     (default: the built-in handwritten digits)
  --device DEVICE    cpu, cuda or cuda:N (default: cpu)
  --epochs N         passes over the data (default: 60 for the digits, else 10, or 4 for the cnn)
  --seed N           the seed of the weights and of the order (default: 0)
  --out DIR          where loss.svg and predictions.svg go (default: target/train)
  --checkpoint FILE  save there after each epoch, and go on from there if it exists";

pub struct Options {
    pub model: Model,
    pub data: Option<PathBuf>,
    pub device: Device,
    pub epochs: usize,
    pub seed: u64,
    pub out: PathBuf,
    pub checkpoint: Option<PathBuf>,
}

impl Options {
    pub fn parse(args: &mut pico_args::Arguments) -> Outcome<Self> {
        let model = args.opt_value_from_str("--model")?.unwrap_or(Model::Mlp);
        let data: Option<PathBuf> = args.opt_value_from_str("--data")?;
        let usual_epochs = match (&data, model) {
            (None, _) => 60,
            (Some(_), Model::Mlp) => 10,
            (Some(_), Model::Cnn) => 4,
        };
        let epochs: Option<NonZeroUsize> = args.opt_value_from_str("--epochs")?;
        Ok(Self {
            model,
            data,
            device: args.opt_value_from_str("--device")?.unwrap_or_default(),
            epochs: epochs.map_or(usual_epochs, usize::from),
            seed: args.opt_value_from_str("--seed")?.unwrap_or(0),
            out: args
                .opt_value_from_str("--out")?
                .unwrap_or_else(|| "target/train".into()),
            checkpoint: args.opt_value_from_str("--checkpoint")?,
        })
    }
}
