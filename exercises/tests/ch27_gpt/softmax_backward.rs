use exercises::case;
use minitorch::{Result, Tensor};

use crate::{finite_differences, numbers, random, softmax};

#[test]
fn agrees_with_finite_differences() -> Result<()> {
    for sizes @ [_, queries, keys] in [[1, 2, 2], [2, 3, 5], [1, 4, 3]] {
        let scores = random(1, &sizes).requires_grad_(true)?;
        let grad = random(2, &sizes);
        let expected = finite_differences(&numbers(&scores), &numbers(&grad), |scores| {
            let mut weights = Vec::new();
            for (row, scores) in scores.chunks(keys).enumerate() {
                weights.extend(softmax(&scores[..keys.min(row % queries + 1)]));
                weights.resize((row + 1) * keys, 0.0);
            }
            weights
        });
        let case = case!("the gradient of scores of sizes {sizes:?}");
        case.ok((scores._causal_softmax()? * grad)?.sum()?.backward());
        case.close(&expected, &numbers(&scores.grad().unwrap()), 1e-6);
    }
    Ok(())
}

#[test]
fn a_nan_does_not_reach_a_later_key() -> Result<()> {
    let weights = Tensor::from_slice(&[1.0, 0.0], &[1, 2])?;
    let grad = Tensor::from_slice(&[f64::NAN, 1.0], &[1, 2])?;
    let case = case!("the first query, with the weights [1, 0] and their gradient [NaN, 1]");
    let got = numbers(&case.ok(Tensor::_causal_softmax_backward(&grad, &weights)));
    case.advice("0 times NaN is NaN. Clear the later keys at the end.")
        .close(&[0.0], &got[1..], 0.0);
    Ok(())
}
