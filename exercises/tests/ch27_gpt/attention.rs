use exercises::case;
use minitorch::{DType, Device, Result, Tensor};

use crate::{numbers, random, softmax};

#[test]
fn each_query_gets_a_weighted_sum_of_the_values() {
    for [batch, queries, keys, size, value_size] in
        [[1, 1, 2, 1, 1], [1, 2, 2, 2, 2], [2, 3, 5, 4, 7]]
    {
        let query = random(1, &[batch, queries, size]);
        let key = random(2, &[keys, size]);
        let value = random(3, &[keys, value_size]);
        let mut expected = Vec::new();
        for query in numbers(&query).chunks(size) {
            let score = |key: &[f64]| 0.3 * query.iter().zip(key).map(|(q, k)| q * k).sum::<f64>();
            let weights = softmax(&numbers(&key).chunks(size).map(score).collect::<Vec<_>>());
            for at in 0..value_size {
                let column = numbers(&value).into_iter().skip(at).step_by(value_size);
                expected.push(column.zip(&weights).map(|(v, w)| v * w).sum());
            }
        }
        let case = case!(
            "a query {:?}, a key {:?}, a value {:?} and a scale of 0.3",
            query.sizes(),
            key.sizes(),
            value.sizes()
        );
        let got = case.ok(query
            .scaled_dot_product_attention_options(&key, &value)
            .scale(0.3)
            .call());
        case.equal(&[batch, queries, value_size][..], got.sizes());
        case.close(&expected, &numbers(&got), 1e-9);
    }
}

#[test]
fn no_tensor_holds_every_product() -> Result<()> {
    let x = Tensor::empty_with([2, 1_usize << 22, 1 << 22], DType::F32, Device::Meta, None)?;
    let case = case!("queries, keys and values of sizes [2, 2^22, 2^22], on Meta")
        .advice("A tensor of all the products would have 2^67 elements. A matrix product adds them up without storing them.");
    case.equal(
        x.sizes(),
        case.ok(x.scaled_dot_product_attention(&x, &x)).sizes(),
    );
    Ok(())
}
