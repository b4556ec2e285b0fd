use exercises::case;
use minitorch::{Result, Tensor};

use crate::numbers;
use crate::reference::{self, WIDTH, parameter, sum};

#[test]
fn adds_the_row_of_each_token_s_position() -> Result<()> {
    let model = reference::model()?;
    let tables =
        ["transformer.wte.weight", "transformer.wpe.weight"].map(|it| parameter(&model, it));
    let row = |table: usize, at: usize| numbers(&tables[table])[WIDTH * at..][..WIDTH].to_vec();
    let tokens = [4_i64, 0, 4, 10, 7, 1];
    for start in [0, 6] {
        let case = case!("two texts, [4, 0, 4] and [10, 7, 1], that start at position {start}");
        let got = case.ok(model.embed(&Tensor::from_slice(&tokens, &[2, 3])?, start));
        case.equal(&[2, 3, WIDTH][..], got.sizes());
        let mut expected = Vec::new();
        for (at, &token) in tokens.iter().enumerate() {
            expected.extend(sum(&row(0, token as usize), &row(1, start + at % 3)));
        }
        case.close(&expected, &numbers(&got), 1e-6);
        case.ok(got.sum()?.backward());
        case.require(
            tables.iter().all(|it| it.grad().is_some()),
            "a gradient for both tables",
            "a table with none",
        );
    }
    Ok(())
}
