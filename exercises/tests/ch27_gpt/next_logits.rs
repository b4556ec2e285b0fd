use exercises::case;
use minitorch::{Device, Result, no_grad};

use crate::numbers;
use crate::tiny::{recorded_logits, tiny};

pub fn check(device: Device) -> Result<()> {
    let (model, tokens) = tiny(device)?;
    let mut caches = model.caches(7);
    for (start, count) in [(0, 2), (2, 1), (3, 4)] {
        let case = case!("{count} tokens after {start} cached ones, on {device}");
        let new = tokens.narrow(1, start, count)?;
        let got = case.ok(no_grad(|| model.next_logits(&new, &mut caches)));
        case.equal(&[2, 19][..], got.sizes());
        case.require(
            got.storage().nbytes() == 2 * 19 * 4,
            "logits for the last token only",
            "a view of more logits",
        );
        let expected = recorded_logits()?.select(1, start + count - 1)?;
        case.close(&numbers(&expected), &numbers(&got), 1e-4);
    }
    Ok(())
}

#[test]
fn a_text_in_pieces_has_the_logits_of_the_whole() -> Result<()> {
    check(Device::Cpu)
}
