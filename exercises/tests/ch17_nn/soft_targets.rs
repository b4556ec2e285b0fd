use super::*;

const SCORES: [f64; 6] = [1.0, 2.0, 0.5, 900.0, 0.0, 903.0];
const TARGET: [f64; 6] = [0.7, 0.2, 0.1, 0.0, 0.25, 0.75];

fn row_loss(row: usize, weight: [f64; 3], smoothing: f64) -> f64 {
    let scores = &SCORES[3 * row..][..3];
    let largest = scores.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = scores.iter().map(|score| (score - largest).exp()).sum();
    let mut loss = 0.0;
    for class in 0..3 {
        let probability = (1.0 - smoothing) * TARGET[3 * row + class] + smoothing / 3.0;
        loss -= weight[class] * probability * (scores[class] - largest - total.ln());
    }
    loss
}

#[test]
fn weighs_each_log_probability_by_the_target() -> Result<()> {
    let scores = Tensor::from_slice(&SCORES, &[2, 3])?;
    let target = Tensor::from_slice(&TARGET, &[2, 3])?;
    let uneven = Some([0.5, 2.0, 3.0]);
    for (weight, smoothing) in [(None, 0.0), (None, 0.3), (uneven, 0.0), (uneven, 0.3)] {
        let case = case!(
            "scores {SCORES:?} and target {TARGET:?} in rows of 3, weight {weight:?} and smoothing {smoothing}"
        );
        let expected = [0, 1].map(|row| row_loss(row, weight.unwrap_or([1.0; 3]), smoothing));
        let weight = weight.map(|it| Tensor::from_slice(&it, &[3])).transpose()?;
        let got = scores.cross_entropy_with(&target, weight.as_ref(), "none", -100, smoothing);
        case.close(&expected, &numbers(&case.ok(got)), 1e-9);
        case.advice("Do not write to the target.")
            .equal(TARGET.to_vec(), numbers(&target));
    }
    Ok(())
}

#[test]
fn the_gradient_is_the_softmax_less_the_target() -> Result<()> {
    let scores = leaf(&[3.0, 3.0], &[1, 2])?;
    let case = case!("the gradient of the scores [3, 3], against the target [0.9, 0.1]");
    let loss = case.ok(scores.cross_entropy(&Tensor::from_slice(&[0.9, 0.1], &[1, 2])?));
    case.ok(loss.backward());
    case.close(&[-0.4, 0.4], &grad(&scores), 1e-12);
    Ok(())
}
