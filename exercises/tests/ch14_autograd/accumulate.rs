//! Filling in a leaf's `grad`.

use super::*;

#[test]
fn keeps_the_first_and_adds_the_rest_in_place() -> Result<()> {
    let case = case!("the gradients [1, 2] and then [10, 20]");
    let mut total = None;
    let first = Tensor::from_slice(&[1.0, 2.0], &[2])?;
    let address = |tensor: &Tensor| tensor.storage().read(0, 0, |bytes| Ok(bytes.as_ptr()));
    let original = address(&first)?;
    case.ok(accumulate(&mut total, first));
    case.ok(accumulate(
        &mut total,
        Tensor::from_slice(&[10.0, 20.0], &[2])?,
    ));
    let total = case.ok(total.ok_or("`grad` is still None"));
    case.equal(vec![11.0, 22.0], total.to_vec()?);
    case.require(
        address(&total)? == original,
        "the first gradient's own storage",
        "a copy",
    );
    Ok(())
}

#[test]
fn copies_a_first_gradient_that_it_may_not_write_to() -> Result<()> {
    let held = Tensor::ones([2, 2])?;
    for (what, first) in [
        ("that the caller holds too", held.clone()),
        ("that views the caller's tensor", held.view([2, 2])?),
        ("that is expanded", Tensor::ones(())?.expand([2, 2])?),
        ("that is transposed", Tensor::ones([2, 2])?.t()?),
        (
            "that is unshared, with strides [1, 2]",
            Tensor::ones([2, 2])?.t()?.deep_clone()?,
        ),
    ] {
        let case =
            case!("a first gradient {what}").advice("A plain `deep_clone` keeps the strides.");
        let mut total = None;
        case.ok(accumulate(&mut total, first));
        let total = case.ok(total.ok_or("`grad` is still None"));
        case.require(total.is_unshared(), "a copy", "the same elements");
        case.equal(&[2, 1][..], total.strides());
    }
    Ok(())
}
