//! The derivatives of `softmax` and `log_softmax`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    for sizes in [&[3][..], &[3, 3], &[2, 3, 5]] {
        for dim in [0, -1] {
            let inputs = [random_leaf(1, sizes)];
            let advice = "Each output depends on its whole row. Sum over `dim`, with `keepdim`.";
            let case = case!("softmax of sizes {sizes:?} over {dim}").advice(advice);
            check_derivative(case, |t| t[0].softmax(dim), &inputs);
            let case = case!("log_softmax of sizes {sizes:?} over {dim}").advice(advice);
            check_derivative(case, |t| t[0].log_softmax(dim), &inputs);
        }
    }
}

#[test]
fn save_only_their_result() -> Result<()> {
    let programs: [(&str, Program); 2] = [
        ("softmax", |t| t[0].softmax(0)),
        ("log_softmax", |t| t[0].log_softmax(0)),
    ];
    for (name, program) in programs {
        let inputs = [random_leaf(2, &[3])];
        let case = case!("{name}, with its operand overwritten afterwards");
        check_not_saved(case, &program(&inputs)?, &inputs[0]);
    }
    Ok(())
}
