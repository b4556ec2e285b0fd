//! The derivatives of `maximum` and `minimum`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let inputs = [random_leaf(1, &[3, 5]), random_leaf(2, &[5])];
    check_derivative(
        case!("maximum of [3, 5] and [5]"),
        |t| t[0].maximum(&t[1]),
        &inputs,
    );
    check_derivative(
        case!("minimum of [3, 5] and [5]"),
        |t| t[0].minimum(&t[1]),
        &inputs,
    );
}

#[test]
fn share_the_gradient_in_a_tie() -> Result<()> {
    let x = leaf(&[1.0, 2.0, 3.0], &[3]);
    let y = leaf(&[2.0; 3], &[3]);
    let incoming = Tensor::from_slice(&[10.0, 20.0, 30.0], &[3])?;
    let case = case!("maximum([1, 2, 3], [2, 2, 2]), given [10, 20, 30]")
        .advice("Where the operands are equal, each gets half.");
    case.ok(x.maximum(&y)?.backward_with(Some(&incoming), Graph::Free));
    case.equal(vec![0.0, 10.0, 30.0], grad_of(&x));
    case.equal(vec![10.0, 10.0, 0.0], grad_of(&y));
    Ok(())
}

#[test]
fn the_loser_gets_zero_even_of_an_infinite_gradient() -> Result<()> {
    let (x, y) = (leaf(&[1.0], &[1]), leaf(&[2.0], &[1]));
    let incoming = Tensor::from_slice(&[f64::INFINITY], &[1])?;
    let case = case!("maximum([1], [2]), given [inf]")
        .advice("Infinity times 0 is NaN. Choose with a mask, and do not multiply by it.");
    case.ok(x.maximum(&y)?.backward_with(Some(&incoming), Graph::Free));
    case.equal(vec![0.0], grad_of(&x));
    case.equal(vec![f64::INFINITY], grad_of(&y));
    Ok(())
}
