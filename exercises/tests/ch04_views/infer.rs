use super::*;

#[test]
fn fills_in_the_missing_size() {
    for (sizes, numel, expected) in [
        (&[6][..], 6, &[6][..]),
        (&[-1], 6, &[6]),
        (&[2, -1], 6, &[2, 3]),
        (&[2, -1, 3], 30, &[2, 5, 3]),
        (&[-1, 1], 1, &[1, 1]),
        (&[], 1, &[]),
        (&[3, 0], 0, &[3, 0]),
        (&[3, -1], 0, &[3, 0]),
    ] {
        let case = case!("sizes {sizes:?} for {numel} elements");
        case.equal(expected, &case.ok(infer_sizes(sizes, numel)));
    }
}

#[test]
fn refuses_sizes_that_cannot_hold_the_elements() {
    for (sizes, numel, advice) in [
        (&[3][..], 6, "With no -1, the product itself must be right."),
        (&[], 0, "With no -1, the product itself must be right."),
        (&[4, -1], 6, "The division must leave no remainder."),
        (&[0, -1], 6, "Whatever the -1 becomes, the product is 0."),
        (&[1 << 32, 1 << 32], 0, "This product overflows a `usize`."),
        (
            &[1 << 40, -1, 1 << 40],
            6,
            "This product overflows a `usize`.",
        ),
    ] {
        case!("sizes {sizes:?} for {numel} elements")
            .advice(advice)
            .refused(infer_sizes(sizes, numel), &["cannot hold"]);
    }
}

#[test]
fn refuses_a_size_that_could_be_anything() {
    case!("sizes [0, -1] for 0 elements")
        .advice("Every value of the -1 gives 0 elements.")
        .refused(infer_sizes(&[0, -1], 0), &["any size"]);
}
