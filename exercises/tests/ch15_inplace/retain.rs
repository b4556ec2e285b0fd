//! Keeping the gradient of a tensor that is no leaf.

use super::*;

#[test]
fn keeps_a_copy_and_then_new_sums() -> Result<()> {
    let y = random_leaf(1, &[2, 2]).neg()?;
    y.retain_grad()?;
    let incoming = Tensor::from_slice(&[1.0, 2.0, 3.0, 4.0], &[2, 2])?.t()?;
    let case = case!("a first gradient that is transposed, and that the caller holds too");
    case.ok(y.backward_with(Some(&incoming), Graph::Retain));
    let first = case.ok(y.grad().ok_or("`grad` is still None"));
    case.equal(vec![1.0, 3.0, 2.0, 4.0], first.to_vec()?);
    case.require(
        !first.storage().is(incoming.storage()),
        "a copy",
        "the same elements",
    );
    case.equal(&[2, 1][..], first.strides());

    let case = case!("a second pass, while the first `grad` is still held")
        .advice("Store a new sum, and leave the old `grad` as it was.");
    case.ok(y.backward_with(Some(&incoming.mul(10)?), Graph::Free));
    case.equal(vec![11.0, 33.0, 22.0, 44.0], grad_of(&y));
    case.equal(vec![1.0, 3.0, 2.0, 4.0], first.to_vec()?);
    Ok(())
}
