use exercises::case;
use minitorch::checkpoint::Checkpoint;
use minitorch::gpt::Gpt;
use minitorch::nn::Module;
use minitorch::random::Generator;
use minitorch::{Device, Result, Tensor};

use crate::numbers;
use crate::reference::{self, config};

#[test]
fn the_saved_tensors_become_the_parameters() -> Result<()> {
    let original = reference::model()?;
    let mut saved = Checkpoint::default();
    for (name, parameter) in original.named_parameters() {
        saved
            .tensors
            .insert(name.replace("transformer.", ""), parameter.detach()?);
    }
    saved
        .tensors
        .insert("h.0.attn.bias".to_owned(), Tensor::ones([9, 9])?);

    let generator = Generator::new(Device::Cpu)?;
    let before = generator.state();
    let case = case!("names without \"transformer.\", and a spare tensor h.0.attn.bias");
    let model = case.ok(generator.serve(|| Gpt::from_checkpoint(config(), saved)));
    for (expected, got) in original.parameters().iter().zip(model.parameters()) {
        case.require(got.has_data(), "real parameters", "fake ones");
        case.close(&numbers(expected), &numbers(&got), 0.0);
    }
    case.advice("Make the model in `fake_mode`.").require(
        before == generator.state(),
        "no random weights to be drawn",
        "some",
    );
    Ok(())
}

#[test]
fn a_missing_tensor_is_an_error() -> Result<()> {
    let mut saved = Checkpoint::of(&reference::model()?);
    saved.tensors.remove("transformer.ln_f.bias");
    case!("a checkpoint without ln_f.bias")
        .refused(Gpt::from_checkpoint(config(), saved), &["ln_f.bias"]);
    Ok(())
}
