use super::*;

#[test]
fn repeats_with_a_stride_of_zero() {
    let column = layout(&[2, 1], &[7, 3], 4);
    for (sizes, expected) in [
        (&[2, 1][..], &[4, 11][..]),
        (&[2, 3], &[4, 4, 4, 11, 11, 11]),
        (&[3, 2, 1], &[4, 11, 4, 11, 4, 11]),
        (&[2, 1, 2, 2], &[4, 4, 11, 11, 4, 4, 11, 11]),
        (&[2, 0], &[]),
    ] {
        let case = case!("the positions of {column:?} expanded to {sizes:?}")
            .advice("Line the dimensions up at the last one, and keep the offset.");
        let view = case.ok(column.expand(sizes));
        case.equal(sizes, view.sizes());
        case.equal(expected, &positions(&view));
    }
    case!("the strides of {column:?} expanded to [2, 1]")
        .advice("A dimension whose size stays the same keeps its stride, even at size 1.")
        .equal(column.strides(), column.expand(&[2, 1]).unwrap().strides());
    let case = case!("the positions of a 0-d layout at offset 9 expanded to [1, 2]");
    case.equal(
        vec![9, 9],
        positions(&case.ok(layout(&[], &[], 9).expand(&[1, 2]))),
    );
}

#[test]
fn refuses_to_change_any_other_size() {
    for sizes in [&[4, 1][..], &[1, 1], &[0, 1], &[2], &[2, 1, 3]] {
        case!("sizes [2, 1] expanded to {sizes:?}")
            .advice("Only a size of 1 may change, and no dimension may go.")
            .refused(
                layout(&[2, 1], &[1, 1], 0).expand(sizes),
                &[&format!("{sizes:?}")],
            );
    }
}

#[test]
fn refuses_to_repeat_nothing() {
    case!("sizes [0] expanded to [3]")
        .advice("A dimension of size 0 has no element to repeat.")
        .refused(layout(&[0], &[1], 0).expand(&[3]), &["[3]"]);
}

#[test]
fn refuses_more_elements_than_can_be_counted() {
    let sizes = [usize::MAX / 4, 3, 5];
    case!("sizes [5] expanded to {sizes:?}")
        .advice("`Layout::new` checks that the sizes can be multiplied.")
        .refused(layout(&[5], &[1], 0).expand(&sizes), &["too large"]);
}
