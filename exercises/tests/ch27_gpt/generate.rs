use exercises::case;
use minitorch::checkpoint::Checkpoint;
use minitorch::gpt::{Gpt, Sampling};
use minitorch::{Device, Result};

use crate::tiny::{recorded_tokens, tiny};

/// Asks for more items than any test expects, so that a loop with no end fails and does not hang.
fn written(model: &Gpt, count: usize) -> Result<Vec<i64>> {
    let tokens = model.generate(&recorded_tokens("prompt"), count, Sampling::GREEDY)?;
    tokens.take(20).collect()
}

pub fn check(device: Device) -> Result<()> {
    let (model, _) = tiny(device)?;
    let greedy = recorded_tokens("greedy");
    let case = case!(
        "the {} likeliest tokens after a prompt of 3, on {device}",
        greedy.len()
    );
    case.equal(&greedy, &case.ok(written(&model, greedy.len())));
    Ok(())
}

#[test]
fn writes_what_the_transformers_library_writes() -> Result<()> {
    let (model, _) = tiny(Device::Cpu)?;
    for count in 0..3 {
        let case = case!("a count of {count}");
        case.equal(
            &recorded_tokens("greedy")[..count],
            &case.ok(written(&model, count)),
        );
    }
    check(Device::Cpu)
}

#[test]
fn the_end_token_is_the_last_item() -> Result<()> {
    let (model, _) = tiny(Device::Cpu)?;
    let greedy = recorded_tokens("greedy");
    let end = greedy.iter().position(|&it| it != greedy[0]).unwrap_or(0);
    let mut config = *model.config();
    config.end_token = Some(greedy[end]);
    let model = Gpt::from_checkpoint(config, Checkpoint::of(&model))?;
    let case = case!(
        "a model that writes {greedy:?}, with the end token {}",
        greedy[end]
    );
    case.equal(&greedy[..=end], &case.ok(written(&model, greedy.len())));
    Ok(())
}

#[test]
fn an_error_is_the_last_item() -> Result<()> {
    let (model, _) = tiny(Device::Cpu)?;
    let items = model.generate(&[99], 5, Sampling::GREEDY)?.take(20);
    let is_error: Vec<bool> = items.map(|item| item.is_err()).collect();
    case!("which items are errors, for a prompt that is outside the vocabulary")
        .equal(vec![true], is_error);
    Ok(())
}
