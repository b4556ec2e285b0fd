//! A model's folder, as the transformers library writes and reads it.

use std::fmt::Display;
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
        let [config, weights] = Self::FILES.map(|file| folder.as_ref().join(file));
        let text = fs::read_to_string(&config).map_err(|error| {
            let advice = format!("{error}.\nExpected a folder with {CONFIG} and {WEIGHTS}.");
            about(&config, ErrorKind::Io, advice)
        })?;
        // Fake parameters cost nothing, so the weights are in memory once only.
        let model = Config::from_json(&text).and_then(|config| fake_mode(|| Self::new(config)));
        let mut model = model.map_err(|error| about(&config, error.kind(), error))?;

        let mut checkpoint = Checkpoint::load(&weights)?;
        let tensors = std::mem::take(&mut checkpoint.tensors).into_iter();
        checkpoint
            .tensors
            .extend(tensors.filter_map(|(name, it)| Some((our_name(&name)?, it))));
        checkpoint
            .restore(&mut model)
            .map_err(|error| about(&weights, error.kind(), error))?;
        Ok(model)
    }

    /// Writes the model into `folder`, which is made if need be.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        let [config, weights] = Self::FILES.map(|file| folder.as_ref().join(file));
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

fn about(file: &Path, kind: ErrorKind, message: impl Display) -> Error {
    Error::new(kind, format!("{}: {message}", file.display()))
}
