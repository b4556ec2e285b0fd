//! Copying a saved operand before a write destroys it.

use super::*;

#[test]
fn copies_only_an_operand_that_lies_in_the_written_storage() -> Result<()> {
    for (what, output_nr, is_in_target, must_copy) in [
        ("an operand that views the target", None, true, true),
        ("an operand in another storage", None, false, false),
        ("the result, which is the target", Some(0), true, false),
    ] {
        for requires_grad in [false, true] {
            let target = Tensor::from_slice(&[1.0, 2.0], &[2])?;
            let owner = if is_in_target {
                target.clone()
            } else {
                target.deep_clone()?
            };
            let tensor = owner.requires_grad_(requires_grad)?.select(0, 1)?;
            let mut saved = SavedTensor::new(&tensor, output_nr)?;
            let case = case!("whether {what} is copied")
                .advice("A formula needs an operand's old elements, but a result's new ones.");
            case.ok(saved.copy_if_in(target.storage()));
            case.equal(must_copy, !saved.value().storage().is(owner.storage()));
            case.equal(2.0, saved.value().item()?);
        }
    }
    Ok(())
}
