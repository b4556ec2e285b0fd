use exercises::case;
use minitorch::gpt::by_heads;

use crate::{numbers, random, reference};

#[test]
fn each_head_attends_with_its_own_part_of_the_width() {
    for [batch, tokens, heads, size] in [[1, 1, 1, 1], [1, 1, 2, 2], [1, 2, 2, 1], [2, 5, 4, 7]] {
        let qkv = random(1, &[batch, tokens, 3 * heads * size]);
        let case = case!("qkv of sizes {:?}, and {heads} heads", qkv.sizes())
            .advice("A reshape never reorders the elements. See \"Multi-head attention\".");
        let got = case.ok(by_heads(&qkv, heads, |query, key, value| {
            for part in [query, key, value] {
                case!(
                    "the sizes that `attend` gets, for qkv {:?} and {heads} heads",
                    qkv.sizes()
                )
                .equal(&[batch, heads, tokens, size][..], part.sizes());
            }
            query
                .scaled_dot_product_attention_options(key, value)
                .is_causal(true)
                .call()
        }));
        case.equal(&[batch, tokens, heads * size][..], got.sizes());
        let values = numbers(&qkv);
        let texts = values.chunks(values.len() / batch);
        let expected: Vec<_> = texts
            .flat_map(|text| reference::attention(text, heads, size))
            .collect();
        case.close(&expected, &numbers(&got), 1e-9);
    }
}
