use super::*;

#[test]
fn agrees_with_pytorch() {
    let base = layout(&[3, 5], &[20, 2], 7);
    for pytorch in recorded!("ch04").at("slices").items() {
        let [start, end, step] = [0, 1, 2].map(|i| pytorch.at(0).at(i).number() as i64);
        let offset = pytorch.at(3).number() as usize;
        let expected = layout(&pytorch.at(1).sizes(), &pytorch.at(2).sizes(), offset);
        let case = case!("[:, {start}:{end}:{step}] of {base:?}").advice(if step > 1 {
            "A last, partial step still takes an element. The offset moves by the old stride."
        } else {
            "Resolve negative bounds, then clamp both to 0..=size."
        });
        case.equal(expected, case.ok(base.slice(1, start, end, step)));
    }
}

#[test]
fn takes_the_widest_bounds() {
    let case = case!("slice(0, i64::MIN, i64::MAX, 1) of {:?}", block());
    case.equal(block(), case.ok(block().slice(0, i64::MIN, i64::MAX, 1)));
}

#[test]
fn changes_only_the_dimension_named() {
    for (dim, expected) in [
        (0, layout(&[1, 3, 4], &[100, 10, 2], 57)),
        (2, layout(&[2, 3, 2], &[50, 10, 4], 9)),
    ] {
        let case = case!("slice({dim}, 1, 4, 2) of {:?}", block());
        case.equal(expected, case.ok(block().slice(dim, 1, 4, 2)));
    }
}

#[test]
fn clamps_an_end_that_is_before_the_first_element() {
    let case = case!("slice(1, 0, -9, 1) of {:?}", block())
        .advice("-9 plus the size is still negative. Clamp it before it becomes a `usize`.");
    case.equal(
        layout(&[2, 0, 4], &[50, 10, 2], 7),
        case.ok(block().slice(1, 0, -9, 1)),
    );
}
