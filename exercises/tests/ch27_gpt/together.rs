//! A GPT-2 of two blocks that the transformers library made, saved and ran.

use std::fs;

use exercises::{case, recorded};
use minitorch::gpt::{Gpt, Sampling};
use minitorch::nn::Module;
use minitorch::optim::{AdamW, Optimizer, clip_grad_norm_};
use minitorch::{Device, Result, Tensor, no_grad};

use crate::{Scratch, numbers, support};

fn recorded_tokens(name: &str) -> Vec<i64> {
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

fn check_logits(device: Device) -> Result<()> {
    let (model, tokens) = tiny(device)?;
    let expected = Tensor::from_slice(&recorded!("ch27").at("logits").numbers(), &[2, 7, 19])?;
    let case = case!("the logits of a tiny GPT-2 on {device}");
    case.close(
        &numbers(&expected),
        &numbers(&case.ok(model.forward(&tokens))),
        1e-4,
    );

    let mut caches = model.caches(7);
    for (start, count) in [(0, 2), (2, 1), (3, 4)] {
        let case = case!("{count} tokens after {start} cached ones, on {device}");
        let got = no_grad(|| model.next_logits(&tokens.narrow(1, start, count)?, &mut caches));
        case.close(
            &numbers(&expected.select(1, start + count - 1)?),
            &numbers(&case.ok(got)),
            1e-4,
        );
    }

    let (prompt, greedy) = (recorded_tokens("prompt"), recorded_tokens("greedy"));
    let case = case!("the likeliest tokens after {prompt:?}, on {device}");
    let got = model
        .generate(&prompt, greedy.len(), Sampling::GREEDY)?
        .collect::<Result<Vec<_>>>();
    case.equal(greedy, case.ok(got));
    Ok(())
}

fn check_training(device: Device, steps: usize) -> Result<()> {
    let (model, tokens) = tiny(device)?;
    let (seen, next) = (tokens.narrow(1, 0, 6)?, tokens.narrow(1, 1, 6)?.flatten()?);
    let mut optimizer =
        Optimizer::new(model.parameters(), 0.02, AdamW::default().weight_decay(0.5))?;
    let mut losses = Vec::new();
    for _ in 0..steps {
        let loss = model
            .forward(&seen)?
            .flatten_with(0, 1)?
            .cross_entropy(&next)?;
        optimizer.zero_grad();
        loss.backward()?;
        clip_grad_norm_(&model.parameters(), 0.6)?;
        optimizer.step()?;
        losses.push(loss.item::<f64>()?);
    }
    let pytorch = recorded!("ch27").at("losses").numbers();
    case!("the losses of a tiny GPT-2 on {device}").close(&pytorch[..steps], &losses, 1e-4);
    Ok(())
}

#[test]
fn it_writes_what_transformers_writes() -> Result<()> {
    check_logits(Device::Cpu)
}

#[test]
fn it_learns_as_in_pytorch() -> Result<()> {
    check_training(Device::Cpu, 8)
}

#[test]
fn and_does_both_on_a_gpu() -> Result<()> {
    if !support::ready() {
        return Ok(());
    }
    check_logits(Device::Cuda(0))?;
    check_training(Device::Cuda(0), 2)
}
