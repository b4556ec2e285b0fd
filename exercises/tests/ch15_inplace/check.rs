//! The writes that autograd refuses.

use super::*;

#[test]
fn protects_leaves_and_refuses_unrecorded_views() -> Result<()> {
    let [x, _] = x_and_w();
    let y = x.neg()?;
    for (what, target, words) in [
        ("a leaf", x.clone(), "leaf"),
        ("a view of a view of a leaf", x.t()?.select(0, 1)?, "leaf"),
        (
            "a view made inside no_grad",
            no_grad(|| y.t())?,
            "made inside",
        ),
    ] {
        let case = case!("a write to {what}");
        let before = target.storage().version();
        case.refused(target.mul_(2), &[words]);
        case.require(target.storage().version() == before, "no write", "a write");
    }
    case!("a write to a result").ok(y.mul_(2));
    case!("a write to a leaf that requires no grad").ok(zeros(&[2, 3])?.add_(&x));
    // A write that went through would need `copy_slices_node`, a later exercise. This one cannot fit.
    let case = case!("a write of [2, 3] to a view [3] of a leaf that requires no grad")
        .advice("Only the sizes are wrong. A base needs protecting only if it requires grad.");
    case.refused(zeros(&[2, 3])?.select(0, 0)?.add_(&x), &["[2, 3]"]);
    Ok(())
}
