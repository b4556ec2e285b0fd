//! Saving a tensor for the backward pass.

use super::*;

#[test]
fn keeps_the_elements_and_their_version_but_no_history() -> Result<()> {
    let x = leaf(&[1.0, 2.0], &[2]);
    no_grad(|| x.mul_(2)?.mul_(3))?;
    let case = case!("a leaf that has been written to twice");
    let saved = case.ok(SavedTensor::new(&x, None));
    case.equal(x.storage().version(), saved.version());
    case.require(
        saved.value().storage().is(x.storage()),
        "the same storage",
        "a copy",
    );
    case.advice("A `clone` is the same tensor, and has its history.")
        .require(
            !saved.value().requires_grad(),
            "a value with no history",
            "one that requires grad",
        );
    Ok(())
}

#[test]
fn notes_where_the_gradient_would_go() {
    let x = leaf(&[1.0], &[]);
    for (what, tensor, output_nr, expected) in [
        (
            "an operand that requires no grad",
            number(1.0),
            None,
            ("Constant", 0),
        ),
        (
            "an operand that requires grad",
            x.clone(),
            None,
            ("Operand", 0),
        ),
        ("result 2", number(1.0), Some(2), ("Result", 2)),
        (
            "result 0, which still has an older node",
            x.clone(),
            Some(0),
            ("Result", 0),
        ),
    ] {
        let case = case!("the origin and output_nr of {what}");
        let saved = case.ok(SavedTensor::new(&tensor, output_nr));
        let origin = match saved.origin() {
            Origin::Constant => "Constant",
            Origin::Result => "Result",
            Origin::Operand(edge) => {
                case.equal(edge_to(&x).node.id(), edge.node.id());
                "Operand"
            }
        };
        case.equal(expected, (origin, saved.output_nr()));
    }
}

#[test]
fn leaves_a_plain_number_a_plain_number() -> Result<()> {
    let case = case!("whether the saved 3 of `x * 3` is a wrapped number")
        .advice("Keep a wrapped number as it is.");
    let saved = case.ok(SavedTensor::new(&Tensor::wrapped_number(3)?, None));
    case.equal(true, saved.value().is_wrapped_number());
    Ok(())
}
