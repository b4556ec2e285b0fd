use exercises::case;
use minitorch::Result;

use crate::numbers;
use crate::reference::{self, WIDTH, parameter, scale_and_shift};

#[test]
fn compares_the_normalised_vector_with_each_token_s() -> Result<()> {
    let model = reference::model()?;
    let [table, weight, bias] = ["wte.weight", "ln_f.weight", "ln_f.bias"]
        .map(|name| parameter(&model, &format!("transformer.{name}")));
    let text = reference::vectors(3)?;
    for x in [text.select(0, 0)?, text] {
        let mut expected = Vec::new();
        for vector in scale_and_shift(&weight, &bias, &numbers(&x)).chunks(WIDTH) {
            for row in numbers(&table).chunks(WIDTH) {
                expected.push(vector.iter().zip(row).map(|(a, b)| a * b).sum());
            }
        }
        let case = case!("vectors of sizes {:?}, and a vocabulary of 11", x.sizes());
        let got = case.ok(model.logits(&x));
        case.equal(
            &[&x.sizes()[..x.dim() - 1], &[11]].concat()[..],
            got.sizes(),
        );
        case.close(&expected, &numbers(&got), 1e-5);
        case.ok(got.sum()?.backward());
        case.require(
            table.grad().is_some(),
            "a gradient for the token table",
            "none",
        );
    }
    Ok(())
}
