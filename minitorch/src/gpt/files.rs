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
/// Some files leave out the prefix. Some keep the causal mask, the token table a second time,
/// or an optimiser's state.
fn our_name(name: &str) -> Option<String> {
    let name = name.strip_prefix("transformer.").unwrap_or(name);
    let endings = [".attn.bias", ".attn.masked_bias", "lm_head.weight"];
    let is_spare = name.starts_with(TRAINING) || endings.iter().any(|it| name.ends_with(it));
    (!is_spare).then(|| format!("transformer.{name}"))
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
