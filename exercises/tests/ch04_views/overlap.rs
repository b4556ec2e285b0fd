use super::*;

#[test]
fn follows_the_rules_in_order() {
    let run = |start, len| layout(&[len], &[1], start);
    let every_other = |start| layout(&[3], &[2], start);
    let (rows, columns) = (layout(&[2, 2], &[2, 1], 0), layout(&[2, 2], &[1, 2], 0));
    for (a, b, expected, advice) in [
        (run(0, 3), run(5, 3), Overlap::None, "Compare the spans."),
        (
            run(0, 3),
            run(3, 3),
            Overlap::None,
            "A span does not include its end.",
        ),
        (
            run(0, 0),
            run(0, 0),
            Overlap::None,
            "With no elements nothing is shared.",
        ),
        (
            run(0, 5),
            run(2, 0),
            Overlap::None,
            "With no elements nothing is shared.",
        ),
        (
            every_other(0),
            every_other(5),
            Overlap::None,
            "Spans that do not meet settle it.",
        ),
        (
            run(1, 3),
            run(1, 3),
            Overlap::Full,
            "These are the same view.",
        ),
        (
            every_other(0),
            every_other(0),
            Overlap::Full,
            "Equal layouts need not be dense.",
        ),
        (
            run(0, 3),
            run(1, 3),
            Overlap::Partial,
            "This is `x[1:] = x[:3]`.",
        ),
        (
            run(0, 9),
            run(4, 1),
            Overlap::Partial,
            "One span can lie inside the other.",
        ),
        (
            rows,
            columns,
            Overlap::Partial,
            "Both are dense, and only their spans are equal.",
        ),
        (
            every_other(0),
            every_other(1),
            Overlap::Unknown,
            "Each may sit in the other's gaps.",
        ),
        (
            run(1, 1),
            every_other(0),
            Overlap::Unknown,
            "Both must be dense to be sure.",
        ),
    ] {
        for (a, b) in [(&a, &b), (&b, &a)] {
            case!("{a:?} and {b:?}")
                .advice(advice)
                .equal(expected, a.overlap(b));
        }
    }
}

#[test]
fn is_full_only_if_the_sizes_are_equal_too() {
    let short = layout(&[3], &[1], 2);
    let long = layout(&[5], &[1], 2);
    case!("{short:?} and {long:?}")
        .advice("These start together, but they are not the same layout.")
        .equal(Overlap::Partial, short.overlap(&long));
}
