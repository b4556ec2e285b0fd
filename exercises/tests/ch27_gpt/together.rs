//! The whole model, on a GPU too, against the transformers library.

use exercises::{case, recorded};
use minitorch::nn::Module;
use minitorch::optim::{AdamW, Optimizer, clip_grad_norm_};
use minitorch::{Device, Result};

use crate::tiny::tiny;
use crate::{forward, generate, next_logits, support};

fn check_training(device: Device, steps: usize) -> Result<()> {
    let (model, tokens) = tiny(device)?;
    let mut optimizer =
        Optimizer::new(model.parameters(), 0.02, AdamW::default().weight_decay(0.5))?;
    let mut losses = Vec::new();
    for _ in 0..steps {
        let loss = model.loss(&tokens)?;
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
fn it_learns_as_in_pytorch() -> Result<()> {
    check_training(Device::Cpu, 8)
}

#[test]
fn it_writes_and_learns_on_a_gpu() -> Result<()> {
    if !support::ready() {
        return Ok(());
    }
    forward::check(Device::Cuda(0))?;
    next_logits::check(Device::Cuda(0))?;
    generate::check(Device::Cuda(0))?;
    check_training(Device::Cuda(0), 2)
}
