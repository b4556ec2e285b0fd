//! The version counter.

use super::*;

#[test]
fn an_overwritten_saved_tensor_is_an_error() -> Result<()> {
    let y = leaf(&[1.0, 2.0], &[2]).exp()?;
    no_grad(|| y.select(0, 1)?.mul_(2))?;
    let now = y.storage().version().to_string();
    case!("exp's result, with one element doubled through a view")
        .advice("Compare the storage's version with the one that was saved.")
        .refused(
            y.sum()?.backward(),
            &["ExpBackward0", &format!("at version {now}.")],
        );
    Ok(())
}

#[test]
fn writes_before_the_call_and_to_unsaved_tensors_are_fine() -> Result<()> {
    let x = leaf(&[1.0], &[]);
    no_grad(|| x.mul_(4))?;
    let y = x.log()?;
    no_grad(|| y.fill_(0))?;
    let case = case!("x written before log(x), and the result written after");
    case.ok(y.backward());
    case.close(&[0.25], &grad_of(&x), 1e-12);
    Ok(())
}
