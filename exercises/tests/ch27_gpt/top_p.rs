use exercises::case;
use minitorch::gpt::Sampling;
use minitorch::{Result, Tensor};

use crate::softmax;

/// A draw that chooses the least likely of the tokens that are kept.
const LAST: f64 = 1.0 - 1e-9;

#[test]
fn keeps_the_token_that_reaches_top_p() -> Result<()> {
    let logits = [0.5, 2.0, -1.0, 1.0, 0.0];
    let tensor = Tensor::from_slice(&logits, &[5])?;
    let order = [1, 3, 0, 4, 2];
    for (temperature, top_k) in [(1.0, 5), (0.5, 5), (4.0, 3)] {
        let tokens = &order[..top_k];
        let scores: Vec<_> = tokens.iter().map(|&at| logits[at] / temperature).collect();
        let mut start = 0.0;
        for (&token, probability) in tokens.iter().zip(softmax(&scores)) {
            for top_p in [start + 0.01 * probability, start + 0.99 * probability] {
                let sampling = Sampling::new(temperature, top_k)?.top_p(top_p)?;
                let case = case!("the last token that is kept, of {logits:?} with {sampling:?}");
                case.equal(token as i64, case.ok(sampling.choose(&tensor, LAST)));
            }
            start += probability;
        }
    }
    Ok(())
}

#[test]
fn a_sum_of_exactly_top_p_is_enough() -> Result<()> {
    let logits = Tensor::from_slice(&[3.0, 3.0], &[2])?;
    let sampling = Sampling::new(1.0, 2)?.top_p(0.5)?;
    let case = case!("the lowest and the highest draw, for two equal logits and a top-p of 0.5");
    let [low, high] = [0.0, LAST].map(|draw| case.ok(sampling.choose(&logits, draw)));
    case.require(low == high, "one token to be kept", "both");
    Ok(())
}

#[test]
fn a_low_temperature_overflows_nothing() -> Result<()> {
    let logits = Tensor::from_slice(&[100.0, 99.999, 99.998], &[3])?;
    let sampling = Sampling::new(0.001, 3)?.top_p(0.8)?;
    let case = case!("the last token that is kept, of [100, 99.999, 99.998] with {sampling:?}")
        .advice("`exp` of 100,000 is infinite. Subtract the largest logit first.");
    case.equal(1, case.ok(sampling.choose(&logits, LAST)));
    Ok(())
}

#[test]
fn top_p_must_be_a_probability_above_0() {
    for top_p in [0.0, 1.5, f64::NAN] {
        case!("a top-p of {top_p}").refused(Sampling::GREEDY.top_p(top_p), &["top-p"]);
    }
}
