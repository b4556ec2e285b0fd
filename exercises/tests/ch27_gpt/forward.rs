use exercises::case;
use minitorch::nn::Module;
use minitorch::{Device, Result};

use crate::numbers;
use crate::tiny::{recorded_logits, tiny};

pub fn check(device: Device) -> Result<()> {
    let (model, tokens) = tiny(device)?;
    let case = case!("the logits of a GPT-2 of 2 blocks for tokens [2, 7], on {device}");
    let got = case.ok(model.forward(&tokens));
    case.equal(&[2, 7, 19][..], got.sizes());
    case.close(&numbers(&recorded_logits()?), &numbers(&got), 1e-4);
    case.require(
        got.requires_grad(),
        "logits that autograd has recorded",
        "no history",
    );
    Ok(())
}

#[test]
fn gives_the_logits_of_the_transformers_library() -> Result<()> {
    check(Device::Cpu)
}
