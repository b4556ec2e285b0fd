use exercises::case;
use minitorch::gpt::KvCache;
use minitorch::nn::Module;
use minitorch::{Result, no_grad};

use crate::numbers;
use crate::reference::{self, WIDTH, attention_sublayer, mlp_sublayer, normalize, sum};

#[test]
fn each_sublayer_adds_to_the_vectors() -> Result<()> {
    let block = reference::block()?;
    let x = reference::vectors(5)?;
    let input = numbers(&x);
    let middle = sum(
        &input,
        &attention_sublayer(&block, &normalize(&block.attention_norm, &input)),
    );
    let change = mlp_sublayer(&block, &normalize(&block.mlp_norm, &middle));
    let expected = sum(&middle, &change);

    let case = case!("5 tokens of width 6, with no cache");
    let got = numbers(&case.ok(block.forward(&x)));
    let is = |wrong: Vec<f64>| wrong.iter().zip(&got).all(|(a, b)| (a - b).abs() < 1e-3);
    let advice = if is(sum(&input, &change)) {
        "The second residual connection starts from the result of the first, and not from the block's input."
    } else if is(sum(&normalize(&block.mlp_norm, &middle), &change)) {
        "Add to the vectors as they were before the normalisation."
    } else {
        ""
    };
    case.advice(advice).close(&expected, &got, 1e-4);
    case!("the block's input, afterwards").equal(input, numbers(&x));

    let mut cache = KvCache::new(5);
    for (start, count) in [(0, 3), (3, 2)] {
        let case = case!("{count} tokens after {start} cached ones");
        let new = x.narrow(1, start, count)?;
        let got = case.ok(no_grad(|| block.forward_cached(&new, Some(&mut cache))));
        case.close(
            &expected[WIDTH * start..][..WIDTH * count],
            &numbers(&got),
            1e-4,
        );
    }
    Ok(())
}
