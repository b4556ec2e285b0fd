//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use minitorch::Device;
use minitorch::gpt::Config;

use crate::cli::{Outcome, value};

pub const USAGE: &str = "\
Trains a small GPT to continue a text, a byte at a time.

  --text FILE      what to learn, up to 1 GB (default: the book, or else the library's source)
  --out DIR        where the checkpoint, the loss curve and the model go (default: target/gpt)
  --resume         go on from the checkpoint there; give the other options as before
  --steps N        how many steps to take in all (default: 1000)
  --save-every N   steps between checkpoints (default: 100)
  --batch N        passages in a step (default: 16)
  --micro-batch N  passages to hold in memory at once (default: the whole batch)
  --context N      bytes in a passage (default: 128)
  --width N        numbers for each byte (default: 128)
  --layers N       blocks (default: 4)
  --heads N        heads of attention (default: 4)
  --lr X           the highest learning rate (default: 0.003)
  --seed N         the seed of the first weights and of the batches (default: 0)
  --device DEVICE  cpu, cuda or cuda:N (default: cpu)";

const MAX_TOKENS_A_STEP: usize = 1 << 20;
const MAX_PARAMETERS: f64 = 2e9;

pub struct Options {
    pub text: Option<PathBuf>,
    pub out: PathBuf,
    pub resume: bool,
    pub steps: usize,
    pub save_every: usize,
    pub batch: usize,
    pub micro_batch: usize,
    pub config: Config,
    pub lr: f64,
    pub seed: u64,
    pub device: Device,
}

impl Options {
    pub fn parse(args: &mut pico_args::Arguments) -> Outcome<Self> {
        let mut count = |flag, default| match args.opt_value_from_str::<_, NonZeroUsize>(flag) {
            Ok(given) => Ok(given.map_or(default, usize::from)),
            Err(_) => Err(format!("{flag} takes a whole number, 1 or more")),
        };
        let (context, width) = (count("--context", 128)?, count("--width", 128)?);
        let (layers, heads) = (count("--layers", 4)?, count("--heads", 4)?);
        let options = Self {
            config: Config::new(crate::text::VOCABULARY, context, width, layers, heads),
            steps: count("--steps", 1000)?,
            save_every: count("--save-every", 100)?,
            batch: count("--batch", 16)?,
            micro_batch: count("--micro-batch", usize::MAX)?,
            text: value(args, "--text")?,
            out: value(args, "--out")?.unwrap_or_else(|| "target/gpt".into()),
            resume: args.contains("--resume"),
            lr: value(args, "--lr")?.unwrap_or(3e-3),
            seed: value(args, "--seed")?.unwrap_or(0),
            device: value(args, "--device")?.unwrap_or_default(),
        };
        if options.batch.saturating_mul(context) > MAX_TOKENS_A_STEP {
            return Err(
                format!("--batch times --context may be {MAX_TOKENS_A_STEP} at most").into(),
            );
        }
        if 12.0 * layers as f64 * (width as f64).powi(2) > MAX_PARAMETERS {
            return Err("that is over 2 billion parameters. Lower --width or --layers".into());
        }
        if !(options.lr > 0.0 && options.lr.is_finite()) {
            return Err("--lr takes a positive number".into());
        }
        Ok(options)
    }
}
