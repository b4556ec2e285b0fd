//! A model's folder, as the transformers library writes and reads it.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Config, Gpt};
use crate::checkpoint::replace::{replace, unwritable};
use crate::checkpoint::{Checkpoint, TRAINING};
use crate::{Error, ErrorKind, Result, fake_mode};

const CONFIG: &str = "config.json";
const WEIGHTS: &str = "model.safetensors";

impl Gpt {
    /// The files of a model's folder.
    pub const FILES: [&str; 2] = [CONFIG, WEIGHTS];

    /// Loads the model in `folder` onto the CPU, in `float32`.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let config = folder.as_ref().join(CONFIG);
        let weights = folder.as_ref().join(WEIGHTS);
        let config = read_config(&config).map_err(|error| error.context(config.display()))?;
        let saved = Checkpoint::load(&weights)?;
        Self::from_checkpoint(config, saved).map_err(|error| error.context(weights.display()))
    }

    /// Creates a model that has the tensors of `saved` as its parameters.
    ///
    /// `our_name` translates each name of `saved`, and a tensor for which it returns `None` is left
    /// out. [`Checkpoint::restore`] then puts the tensors into a model that was made in
    /// [`fake_mode`](crate::fake_mode). Fake parameters have no elements, so no random number is
    /// drawn, and the weights are in memory only once.
    pub fn from_checkpoint(config: Config, saved: Checkpoint) -> Result<Self> {
        // exercise: gpt/load
        let mut renamed = Checkpoint::default();
        for (name, tensor) in saved.tensors {
            if let Some(name) = our_name(&name) {
                renamed.tensors.insert(name, tensor);
            }
        }
        let mut model = fake_mode(|| Self::new(config))?;
        renamed.restore(&mut model)?;
        Ok(model)
        // end exercise
    }

    /// Writes the model into `folder`, which is made if need be.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        let config = folder.as_ref().join(CONFIG);
        let weights = folder.as_ref().join(WEIGHTS);
        let _reported_by_the_write = fs::create_dir_all(&folder);
        let text = self.config().to_json();
        replace(&config, |file| {
            file.write_all(text.as_bytes()).map_err(unwritable)
        })?;
        Checkpoint::of(self).save(weights)
    }
}

/// Returns our name for a tensor of a file, or `None` if the tensor is not a parameter.
///
/// Our names begin with `transformer.`, which some files leave out. With or without that prefix,
/// these are not parameters:
///
/// - a causal mask, whose name ends with `.attn.bias` or `.attn.masked_bias`;
/// - `lm_head.weight`, which is the token table a second time;
/// - the state of a training run, whose names begin with `TRAINING`.
pub fn our_name(name: &str) -> Option<String> {
    // exercise: gpt/names
    let name = name.strip_prefix("transformer.").unwrap_or(name);
    let is_mask = name.ends_with(".attn.bias") || name.ends_with(".attn.masked_bias");
    if is_mask || name == "lm_head.weight" || name.starts_with(TRAINING) {
        return None;
    }
    Some(format!("transformer.{name}"))
    // end exercise
}

fn read_config(config: &Path) -> Result<Config> {
    let text = fs::read_to_string(config).map_err(|error| {
        let message = format!("{error}.\nExpected a folder with {CONFIG} and {WEIGHTS}.");
        Error::new(ErrorKind::Io, message).caused_by(error)
    })?;
    let config = Config::from_json(&text)?;
    config.check()?;
    Ok(config)
}
