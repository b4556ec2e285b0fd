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

#[test]
fn another_storage_may_have_the_same_memory() -> Result<()> {
    let target = Tensor::from_slice(&[1.0, 2.0], &[2])?;
    let mut saved = SavedTensor::new(&borrowed::borrowed(&target)?, None)?;
    let case = case!("whether an operand in another storage over the target's memory is copied")
        .advice("`Storage::is` compares handles. Which method compares the memory?");
    case.ok(saved.copy_if_in(target.storage()));
    case.equal(true, !saved.value().storage().overlaps(target.storage()));
    Ok(())
}

#[test]
fn only_the_copy_stops_following_its_tensor() -> Result<()> {
    let target = Tensor::from_slice(&[1.0, 2.0], &[2])?;
    for (what, operand, follows) in [
        ("a copied operand", target.clone(), false),
        ("an operand in another storage", target.deep_clone()?, true),
    ] {
        let mut saved = SavedTensor::new(&operand, None)?;
        let case = case!("whether {what} would still follow `x.data = new`")
            .advice("Set `new_data` to `None` when you copy, and only then.");
        case.ok(saved.copy_if_in(target.storage()));
        case.equal(follows, saved.follows_new_data());
    }
    Ok(())
}
