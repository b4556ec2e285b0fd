use exercises::case;
use minitorch::gpt::Sampling;
use minitorch::{Result, Tensor};

use crate::softmax;

#[test]
fn each_token_is_drawn_with_its_probability() -> Result<()> {
    let logits = [0.5, 2.0, -1.0, 1.0, 0.0];
    let (tensor, order) = (Tensor::from_slice(&logits, &[5])?, [1, 3, 0, 4, 2]);
    for (temperature, top_k) in [(1.0, 2), (1.0, 5), (0.5, 3), (4.0, 4)] {
        let (sampling, tokens) = (Sampling::new(temperature, top_k)?, &order[..top_k]);
        let scores: Vec<_> = tokens
            .iter()
            .map(|&token| logits[token] / temperature)
            .collect();
        let mut start = 0.0;
        for (&token, probability) in tokens.iter().zip(softmax(&scores)) {
            for draw in [start + 0.01 * probability, start + 0.99 * probability] {
                let case = case!("logits {logits:?}, {sampling:?} and a draw of {draw:.3}").advice(
                    "Divide by the temperature, and take the softmax of the top k alone. \
                     Return the token, not its rank.",
                );
                case.equal(token as i64, case.ok(sampling.choose(&tensor, draw)));
            }
            start += probability;
        }
    }
    Ok(())
}

#[test]
fn a_draw_beyond_the_rounded_sum_takes_the_last() -> Result<()> {
    let draw = 1.0 - f64::EPSILON;
    for count in 2..30 {
        let logits = Tensor::arange(0, count)?.div(-7)?;
        let case = case!("{count} falling logits in float32, and a draw of {draw}")
            .advice("The probabilities may add up to less than the draw. Then take the last.");
        case.equal(
            count - 1,
            case.ok(Sampling::new(1.0, 99)?.choose(&logits, draw)),
        );
    }
    Ok(())
}

#[test]
fn a_low_temperature_overflows_nothing() -> Result<()> {
    let case = case!("logits [-90, 100, 99] at a temperature of 0.001")
        .advice("`exp` of 100,000 is infinite. `softmax` knows how to avoid it.");
    let logits = Tensor::from_slice(&[-90_f32, 100.0, 99.0], &[3])?;
    case.equal(1, case.ok(Sampling::new(0.001, 3)?.choose(&logits, 0.9)));
    Ok(())
}
