use exercises::case;
use minitorch::gpt::Sampling;
use minitorch::random::Generator;
use minitorch::{Device, Result, Tensor};

use crate::tiny::{recorded_logits, recorded_tokens, tiny};

#[test]
fn chooses_by_the_last_logits_and_one_draw() -> Result<()> {
    let (model, _) = tiny(Device::Cpu)?;
    let text = recorded_tokens("tokens");
    let logits = recorded_logits()?.select(0, 0)?;
    let sampling = Sampling::new(3.0, 19)?;
    let [ours, yours] = [Generator::new(Device::Cpu)?, Generator::new(Device::Cpu)?];
    ours.manual_seed(4);
    yours.manual_seed(4);
    let mut caches = model.caches(7);
    for unread in [0..3, 3..4, 4..5, 5..7] {
        let draw = ours.serve(|| Tensor::rand(()))?.item()?;
        let expected = sampling.choose(&logits.select(0, unread.end - 1)?, draw)?;
        let case = case!("the tokens {unread:?} of a text, where `Tensor::rand` gives {draw:.3}");
        let got = yours.serve(|| model.next_token(&text[unread], &mut caches, sampling));
        case.equal(expected, case.ok(got));
    }
    Ok(())
}

#[test]
fn records_nothing() -> Result<()> {
    let (model, _) = tiny(Device::Cpu)?;
    let mut caches = model.caches(2);
    let case = case!("the cache, after one token").advice("Run the model inside `no_grad`.");
    case.ok(model.next_token(&[5], &mut caches, Sampling::GREEDY));
    let new = Tensor::zeros([1, 2, 1, 3])?;
    let (keys, _) = caches[0].append(&new, &new)?;
    case.require(
        !keys.requires_grad(),
        "keys with no history",
        "a computation graph",
    );
    Ok(())
}
