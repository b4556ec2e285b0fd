//! Recording a write in place.

use super::*;

#[test]
fn gives_every_handle_the_new_history() -> Result<()> {
    let x = leaf(&[1.0, 2.0], &[2]);
    let y = x.neg()?;
    let case = case!("y = -x; y *= 3").advice("Did you `rebase` the target?");
    case.ok(y.clone().mul_(3));
    case.equal(vec![-3.0, -6.0], y.to_vec()?);
    case.ok(y.sum()?.backward());
    case.close(&[-3.0, -3.0], &grad_of(&x), 0.0);
    Ok(())
}

#[test]
fn differentiates_like_the_form_that_returns_a_new_tensor() {
    let programs: [(&str, Program, &str); 4] = [
        (
            "zeros += x",
            |t| zeros(&[2, 3])?.add_(&t[0]),
            "A tensor can gain its first node.",
        ),
        (
            "(-x) *= w",
            |t| t[0].neg()?.mul_(&t[1]),
            "w's gradient needs -x as it was: see `rescue_operands`.",
        ),
        (
            "(-x).exp_()",
            |t| t[0].neg()?.exp_(),
            "A saved result's version is noted after the write.",
        ),
        (
            "(-x).copy_(w)",
            |t| t[0].neg()?.copy_(&t[1]),
            "What is overwritten gets no gradient.",
        ),
    ];
    for (name, program, advice) in programs {
        case!("{name}")
            .advice(advice)
            .ok(gradcheck(program, &x_and_w()));
    }
}

#[test]
fn that_fails_changes_no_history() -> Result<()> {
    let y = leaf(&[1.0, 2.0], &[2]).neg()?;
    let case = case!("[2] += [3]").advice("Rebase only once the write has succeeded.");
    case.refused(y.add_(zeros(&[3])?), &["add_"]);
    case.equal(
        Some("NegBackward0"),
        y.grad_fn().as_ref().map(|node| node.name()),
    );
    Ok(())
}
