//! The derivative of a division.

use super::*;

#[test]
fn agrees_with_finite_differences() {
    let inputs = [random_leaf(1, &[2, 3]), leaf(&[0.7, -1.3, 2.1], &[3])];
    check_derivative(case!("[2, 3] / [3]"), |t| &t[0] / &t[1], &inputs);
}

#[test]
fn does_not_overflow() -> Result<()> {
    let x = leaf(&[3e200], &[]);
    let y = leaf(&[1e200], &[]);
    (&x / &y)?.backward()?;
    case!("1e200 times the gradient of y in x / y, at (3e200, 1e200)")
        .advice("`y * y` is infinite here. Divide twice.")
        .close(
            &[-3.0],
            &[y.grad().map_or(Ok(0.0), |it| it.item::<f64>())? * 1e200],
            1e-12,
        );
    Ok(())
}

#[test]
fn saves_only_the_divisor_for_the_dividend() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let y = (&x / number(2.0))?;
    check_not_saved(case!("x / 2, with x overwritten afterwards"), &y, &x);
    Ok(())
}
