use exercises::case;
use minitorch::{DType, Device, Result, Tensor};

use crate::{numbers, softmax};

/// Attends so that each of two queries has the `scores`, and returns the weights themselves.
fn weights(scores: &Tensor, mask: &Tensor) -> Result<Tensor> {
    let queries = Tensor::from_slice(&[1.0, 1.0], &[2, 1])?;
    let identity = Tensor::eye_with(3, DType::F64, Device::Cpu)?;
    queries
        .scaled_dot_product_attention_options(&scores.unsqueeze(1)?, &identity)
        .attn_mask(mask)
        .call()
}

#[test]
fn a_bool_mask_is_true_where_a_query_may_look() -> Result<()> {
    let mask = Tensor::from_slice(&[true, false, true, false, false, true], &[2, 3])?;
    let seen = softmax(&[0.5, 2.0]);
    for hidden in [1.0, 1e30, f64::NAN] {
        let scores = [0.5, hidden, 2.0];
        let case =
            case!("the scores {scores:?}, under [true, false, true] and [false, false, true]");
        let got = case.ok(weights(&Tensor::from_slice(&scores, &[3])?, &mask));
        case.close(
            &[seen[0], 0.0, seen[1], 0.0, 0.0, 1.0],
            &numbers(&got),
            1e-12,
        );
    }
    Ok(())
}

#[test]
fn a_floating_point_mask_is_added() -> Result<()> {
    let scores = Tensor::from_slice(&[0.5, 1.0, 2.0], &[3])?;
    let case = case!("the scores [0.5, 1, 2] of two queries, and the mask [1, 0, -3]");
    let got = case.ok(weights(
        &scores,
        &Tensor::from_slice(&[1.0, 0.0, -3.0], &[3])?,
    ));
    case.close(&softmax(&[1.5, 1.0, -1.0]).repeat(2), &numbers(&got), 1e-12);
    Ok(())
}

#[test]
fn a_query_that_may_look_nowhere_gives_no_nan() -> Result<()> {
    let may_look = Tensor::from_slice(&[false, false, false, false, true, false], &[2, 3])?;
    let added = Tensor::zeros([2, 3])?.r#where(&may_look, f64::NEG_INFINITY)?;
    for mask in [may_look, added] {
        let scores = Tensor::from_slice(&[0.5, 1.0, 2.0], &[3])?.requires_grad_(true)?;
        let case = case!(
            "a {} mask that hides every key from the first query",
            mask.dtype()
        );
        let got = case.ok(weights(&scores, &mask));
        case.close(&[0.0, 0.0, 0.0, 0.0, 1.0, 0.0], &numbers(&got), 1e-12);
        case.ok(got.sum()?.backward());
        case.advice(
            "The weights are right, but not their gradient. Keep a row of -inf out of `softmax`.",
        )
        .close(&[0.0; 3], &numbers(&scores.grad().unwrap()), 1e-12);
    }
    Ok(())
}
