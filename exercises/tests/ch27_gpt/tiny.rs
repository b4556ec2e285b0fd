//! A GPT-2 of two blocks that the transformers library made, saved and ran.

use std::fs;

use exercises::recorded;
use minitorch::gpt::Gpt;
use minitorch::nn::Module;
use minitorch::{Device, Result, Tensor};

use crate::Scratch;

pub fn recorded_tokens(name: &str) -> Vec<i64> {
    recorded!("ch27")
        .at(name)
        .sizes()
        .into_iter()
        .map(|token| token as i64)
        .collect()
}

/// Returns the model, and two texts of seven tokens.
pub fn tiny(device: Device) -> Result<(Gpt, Tensor)> {
    let folder = Scratch::new();
    let [config, weights] = Gpt::FILES.map(|file| recorded!("ch27").at(file).text().to_owned());
    let byte = |at: usize| u8::from_str_radix(&weights[at..at + 2], 16).unwrap();
    let weights = (0..weights.len()).step_by(2).map(byte).collect();
    for (file, bytes) in Gpt::FILES.into_iter().zip([config.into_bytes(), weights]) {
        fs::write(folder.0.join(file), bytes).unwrap();
    }
    let mut model = Gpt::load(&folder.0)?;
    model.to_device(device)?;
    Ok((
        model,
        Tensor::from_slice(&recorded_tokens("tokens"), &[2, 7])?.to_device(device)?,
    ))
}

/// Returns the logits for the two texts of [`tiny`].
pub fn recorded_logits() -> Result<Tensor> {
    Tensor::from_slice(&recorded!("ch27").at("logits").numbers(), &[2, 7, 19])
}
