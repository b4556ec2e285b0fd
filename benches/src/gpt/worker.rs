//! Our side of `compare.py`: answers each line of JSON on standard input with another.

#[allow(dead_code, reason = "only a step is timed")]
#[path = "../../../minitorch/examples/train_gpt/trainer.rs"]
mod trainer;

use std::path::PathBuf;

use anyhow::{Context, Result};
use minitorch::checkpoint::Checkpoint;
use minitorch::gpt::{Config, Gpt, Sampling};
use minitorch::nn::Module;
use minitorch::{Device, Tensor, no_grad};
use serde::Deserialize;
use serde_json::{Value, json};
use trainer::Trainer;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Request {
    /// Writes an untrained model, of the sizes that `Config::new` takes.
    Create {
        folder: PathBuf,
        sizes: [usize; 5],
    },
    Load {
        folder: PathBuf,
        device: String,
        lr: f64,
    },
    Save {
        folder: PathBuf,
    },
    /// Writes a file with the tensor `logits`.
    Logits {
        tokens: Vec<i64>,
        file: PathBuf,
    },
    /// Returns the greedy tokens after each prompt.
    Decode {
        prompts: Vec<Vec<i64>>,
        count: usize,
    },
    /// Takes steps on the tensor `rows` in a file, and returns their losses.
    Train {
        file: PathBuf,
        steps: usize,
    },
}

fn main() -> Result<()> {
    let mut loaded = None;
    for line in std::io::stdin().lines() {
        println!("{}", answer(serde_json::from_str(&line?)?, &mut loaded)?);
    }
    Ok(())
}

fn answer(request: Request, loaded: &mut Option<Trainer>) -> Result<Value> {
    let trainer = loaded.as_mut().context("no model has been loaded");
    match request {
        Request::Create {
            folder,
            sizes: [vocabulary, context, width, layers, heads],
        } => {
            minitorch::manual_seed(0);
            Gpt::new(Config::new(vocabulary, context, width, layers, heads))?.save(folder)?;
        }
        Request::Load { folder, device, lr } => {
            let mut model = Gpt::load(folder)?;
            model.to_device(device.parse::<Device>()?)?;
            *loaded = Some(Trainer::new(model, lr)?);
        }
        Request::Save { folder } => trainer?.model.save(folder)?,
        Request::Logits { tokens, file } => {
            let model = &trainer?.model;
            let tokens = Tensor::from_slice(&tokens, &[1, tokens.len()])?;
            let logits = no_grad(|| model.forward(&tokens.to_device(model.device())?))?;
            let mut checkpoint = Checkpoint::default();
            checkpoint.tensors.insert("logits".into(), logits);
            checkpoint.save(file)?;
        }
        Request::Decode { prompts, count } => {
            let model = &trainer?.model;
            let decode = |prompt: &Vec<i64>| -> minitorch::Result<Vec<i64>> {
                model.generate(prompt, count, Sampling::GREEDY)?.collect()
            };
            return Ok(json!(
                prompts.iter().map(decode).collect::<Result<Vec<_>, _>>()?
            ));
        }
        Request::Train { file, steps } => {
            let (trainer, batch) = (trainer?, Checkpoint::load(file)?);
            let rows = batch.tensors.get("rows").context("the file has no rows")?;
            let losses = (0..steps).map(|_| trainer.step(rows));
            return Ok(json!(losses.collect::<Result<Vec<_>, _>>()?));
        }
    }
    Ok(Value::Null)
}
