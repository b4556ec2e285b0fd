use exercises::case;
use minitorch::gpt::self_attention;

use crate::{numbers, random, softmax};

/// Attention for one text, a head and a token at a time.
fn by_loops(qkv: &[f64], heads: usize, size: usize) -> Vec<f64> {
    let part = |token: usize, which: usize, head: usize| {
        &qkv[((token * 3 + which) * heads + head) * size..][..size]
    };
    let mut result = Vec::new();
    for token in 0..qkv.len() / (3 * heads * size) {
        for head in 0..heads {
            let score = |other| {
                let pairs = part(token, 0, head).iter().zip(part(other, 1, head));
                pairs.map(|(query, key)| query * key).sum::<f64>() / (size as f64).sqrt()
            };
            let shares = softmax(&(0..=token).map(score).collect::<Vec<_>>());
            result.extend((0..size).map(|at| {
                (0..=token)
                    .map(|other| shares[other] * part(other, 2, head)[at])
                    .sum::<f64>()
            }));
        }
    }
    result
}

#[test]
fn each_head_attends_with_its_own_part_of_the_width() {
    for [batch, tokens, heads, size] in [[1, 1, 1, 1], [1, 1, 2, 2], [1, 2, 2, 1], [2, 5, 4, 7]] {
        let qkv = random(1, &[batch, tokens, 3 * heads * size]);
        let case = case!("qkv of sizes {:?}, and {heads} heads", qkv.sizes())
            .advice("A reshape never reorders the elements. See \"Several heads\".");
        let got = case.ok(self_attention(&qkv, heads, None));
        case.equal(&[batch, tokens, heads * size][..], got.sizes());
        let values = numbers(&qkv);
        let texts = values.chunks(values.len() / batch);
        let expected: Vec<_> = texts.flat_map(|text| by_loops(text, heads, size)).collect();
        case.close(&expected, &numbers(&got), 1e-9);
    }
}
