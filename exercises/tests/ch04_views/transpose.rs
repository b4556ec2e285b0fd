use super::*;

#[test]
fn swaps_sizes_and_strides() {
    let outer = layout(&[4, 3, 2], &[2, 10, 50], 7);
    let inner = layout(&[2, 4, 3], &[50, 2, 10], 7);
    for (a, b, expected) in [
        (0, 2, &outer),
        (2, 1, &inner),
        (-1, -2, &inner),
        (1, -2, &block()),
    ] {
        let case = case!("transpose({a}, {b}) of {:?}", block())
            .advice("A stride belongs to its dimension, and moves with its size.");
        case.equal(expected, &case.ok(block().transpose(a, b)));
    }
}

#[test]
fn leaves_a_0d_layout_alone() {
    let case = case!("transpose(0, -1) with no dimensions").advice("Is there anything to swap?");
    case.equal(
        layout(&[], &[], 3),
        case.ok(layout(&[], &[], 3).transpose(0, -1)),
    );
}

#[test]
fn refuses_a_dimension_out_of_range() {
    for (a, b) in [(0, 3), (-4, 0), (3, 3)] {
        let case = case!("transpose({a}, {b}) of {:?}", block());
        case.equal(
            ErrorKind::Index,
            case.refused(block().transpose(a, b), &[]).kind(),
        );
    }
    case!("transpose(0, 1) with no dimensions")
        .advice("Let `wrap_dim` check both dimensions first.")
        .refused(layout(&[], &[], 3).transpose(0, 1), &[]);
}
