use exercises::{case, random_f32};
use minitorch::{DType, Result};
use minitorch_kernels::cuda::RowKernel::CausalSoftmax;

use crate::arrays::upload;
use crate::fused::{check_layer, run_rows};
use crate::support::ready;
use crate::{random, softmax};

#[test]
fn a_query_attends_to_the_keys_up_to_its_own() {
    if !ready() {
        return;
    }
    for (queries, len, shift, hidden, advice) in [
        (
            2,
            3,
            0.0,
            1.0,
            "Write the whole row: a later key's weight is 0.",
        ),
        (
            3,
            37,
            1000.0,
            1.0,
            "Subtract the largest score before you take a power.",
        ),
        (
            3,
            5,
            0.0,
            1e30,
            "A later key must not count towards the largest, nor be scaled by 0.",
        ),
        (
            3,
            5,
            0.0,
            f32::NAN,
            "A later key's score must take no part in any arithmetic.",
        ),
    ] {
        let case = case!(
            "2 tables of {queries} by {len} scores near {shift}, with {hidden:?} for later keys"
        )
        .advice(advice);
        let (mut scores, mut expected) = (Vec::new(), Vec::new());
        for row in 0..2 * queries {
            let seen = random_f32(row as u64, row % queries + 1)
                .into_iter()
                .map(|x| x + shift);
            expected.extend(softmax(&seen.clone().map(f64::from).collect::<Vec<_>>()));
            expected.resize((row + 1) * len, 0.0);
            scores.extend(seen);
            scores.resize((row + 1) * len, hidden);
        }
        let kernel = CausalSoftmax(queries as u64);
        let inputs = [(upload(&scores), DType::F32)];
        let [got] = run_rows(&case, kernel, [2 * queries, len], &inputs, [scores.len()]);
        case.close(&expected, &got, 1e-5);
    }
}

#[test]
fn causal_attention_takes_more_keys_than_queries_or_fewer() -> Result<()> {
    if !ready() {
        return Ok(());
    }
    for [queries, keys] in [[5, 5], [3, 7], [35, 33]] {
        let inputs = [(1, queries), (2, keys), (3, keys)].map(|(seed, n)| random(seed, &[2, n, 3]));
        check_layer(module_path!(), &inputs, &|x| {
            x[0].scaled_dot_product_attention_with(&x[1], &x[2], None, 0.0, true, None, false)
        })?;
    }
    Ok(())
}
