//! The derivatives of `unbind` and `split`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let programs: [(&str, Program); 3] = [
        ("a * b * c, from x.unbind()", |t| {
            let rows = t[0].unbind()?;
            &rows[0] * &rows[1] * &rows[2]
        }),
        ("the middle row of x.unbind()", |t| {
            Ok(t[0].unbind()?.remove(1))
        }),
        ("the last, shorter piece of x.split(2, 1)", |t| {
            Ok(t[0].split_with(2, 1)?.remove(2))
        }),
    ];
    for (name, program) in programs {
        let case = case!("{name}, of sizes [3, 5]")
            .advice("Each unused piece needs zeros of its own sizes, in its own place.");
        check_derivative(case, program, &[random_leaf(1, &[3, 5])]);
    }
}

#[test]
fn an_unused_piece_gets_zeros_on_the_gradients_device() -> Result<()> {
    let meta = minitorch::Device::Meta;
    let x = Tensor::zeros_with([3, 5], DType::F64, meta)?.requires_grad_(true)?;
    let case = case!("the middle row of x.unbind(), on the meta device")
        .advice("The zeros need the dtype and the device of the other gradients.");
    let row = x.unbind()?.remove(1);
    case.ok(row.backward_with(Some(&row.zeros_like()?), Graph::Free));
    case.equal(Some(meta), x.grad().map(|grad| grad.device()));
    Ok(())
}
