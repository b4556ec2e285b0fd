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
        let mut model = fake_model(&config).map_err(|error| error.context(config.display()))?;

        let mut checkpoint = Checkpoint::default();
        for (name, tensor) in Checkpoint::load(&weights)?.tensors {
            if let Some(name) = our_name(&name) {
                checkpoint.tensors.insert(name, tensor);
            }
        }
        checkpoint
            .restore(&mut model)
            .map_err(|error| error.context(weights.display()))?;
        Ok(model)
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

/// Some files leave out the prefix. Some keep the causal mask, the token table a second time,
/// or an optimiser's state.
fn our_name(name: &str) -> Option<String> {
    let name = name.strip_prefix("transformer.").unwrap_or(name);
    let endings = [".attn.bias", ".attn.masked_bias", "lm_head.weight"];
    let is_spare = name.starts_with(TRAINING) || endings.iter().any(|it| name.ends_with(it));
    (!is_spare).then(|| format!("transformer.{name}"))
}

/// Fake parameters cost nothing, so the weights are in memory once only.
fn fake_model(config: &Path) -> Result<Gpt> {
    let text = fs::read_to_string(config).map_err(|error| {
        let message = format!("{error}.\nExpected a folder with {CONFIG} and {WEIGHTS}.");
        Error::new(ErrorKind::Io, message).caused_by(error)
    })?;
    let config = Config::from_json(&text)?;
    fake_mode(|| Gpt::new(config))
}
