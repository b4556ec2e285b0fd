use exercises::case;
use minitorch::{DType, Device, Result, Tensor};

use crate::{numbers, random, softmax};

/// Attends so that query `i` scores `queries[i] * keys[j]`, and returns the weights themselves.
fn weights(queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
    let columns = Tensor::arange_with(0, keys.size(-2)? as i64, 1, None, keys.device())?;
    let identity = columns.unsqueeze(1)?.eq(&columns)?.to_dtype(keys.dtype())?;
    queries.scaled_dot_product_attention_with(keys, &identity, None, 0.0, true, 1.0, false)
}

#[test]
fn a_query_attends_to_the_keys_so_far() {
    for (batch, queries, keys) in [(1, 1, 1), (1, 2, 2), (2, 3, 3), (1, 2, 5), (3, 5, 2)] {
        let (q, k) = (random(1, &[batch, queries, 1]), random(2, &[keys, 1]));
        let expected = numbers(&q)
            .into_iter()
            .enumerate()
            .flat_map(|(row, query)| {
                let seen = numbers(&k).into_iter().take(row % queries + 1);
                let mut weights = softmax(&seen.map(|key| query * key).collect::<Vec<_>>());
                weights.resize(keys, 0.0);
                weights
            });
        let case = case!("scores of sizes [{batch}, {queries}, {keys}]")
            .advice("Query i sees keys 0 to i, and its weights add up to 1.");
        case.close(
            &expected.collect::<Vec<_>>(),
            &numbers(&case.ok(weights(&q, &k))),
            1e-12,
        );
    }
}

#[test]
fn no_later_score_gets_through() -> Result<()> {
    for scores in [
        [0.0, 1e30],
        [-1e30, 0.0],
        [0.0, f64::INFINITY],
        [0.0, f64::NAN],
    ] {
        let case = case!("the first query, with scores {scores:?}")
            .advice("Select, do not subtract. See \"The causal mask\".");
        let keys = Tensor::from_slice(&scores, &[2, 1])?;
        let got = weights(&Tensor::from_slice(&[1.0], &[1, 1])?, &keys);
        case.equal(vec![1.0, 0.0], numbers(&case.ok(got)));
    }
    Ok(())
}

#[test]
fn works_on_the_scores_device() -> Result<()> {
    let x = Tensor::empty_with([3, 1], DType::F32, Device::Meta, None)?;
    case!("scores on Meta")
        .advice("A tensor that you make must be on `scores.device()`.")
        .ok(weights(&x, &x));
    Ok(())
}
