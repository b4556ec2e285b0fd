use exercises::case;
use minitorch::{Device, Result, Tensor};

use crate::tiny::{recorded_logits, recorded_tokens, tiny};
use crate::{numbers, softmax};

#[test]
fn each_token_s_logits_are_compared_with_the_token_after_it() -> Result<()> {
    let (model, texts) = tiny(Device::Cpu)?;
    let tokens = recorded_tokens("tokens");
    let logits = numbers(&recorded_logits()?);
    for (batch, count) in [(1, 2), (2, 7)] {
        let mut total = 0.0;
        for text in 0..batch {
            for at in 7 * text..7 * text + count - 1 {
                total -= softmax(&logits[19 * at..][..19])[tokens[at + 1] as usize].ln();
            }
        }
        let case = case!("{batch} texts of {count} tokens");
        let got = case.ok(model.loss(&texts.narrow(0, 0, batch)?.narrow(1, 0, count)?));
        case.close(
            &[total / (batch * (count - 1)) as f64],
            &numbers(&got),
            1e-4,
        );
        case.require(
            got.requires_grad(),
            "a loss that autograd has recorded",
            &got,
        );
    }
    Ok(())
}

#[test]
fn a_text_may_be_one_token_longer_than_the_context() -> Result<()> {
    let (model, _) = tiny(Device::Cpu)?;
    case!("a text of 14 tokens, and a context of 13")
        .advice("The model need not read the last token.")
        .ok(model.loss(&Tensor::arange(0, 14)?.unsqueeze(0)?));
    Ok(())
}
