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
    let x = random_leaf(2, &[3]);
    let y = x.log_softmax(0)?;
    check_not_saved(
        case!("log_softmax, with its operand overwritten afterwards"),
        &y,
        &x,
    );
    Ok(())
}
