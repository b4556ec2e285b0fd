use super::*;

fn visits(loops: &Loops) -> Vec<Vec<usize>> {
    let outermost_first = |values: &[usize]| values.iter().rev().copied().collect::<Vec<_>>();
    let sizes = outermost_first(&loops.sizes);
    let walk = |strides: &[usize]| {
        Layout::new(&sizes, &outermost_first(strides), 0).map(|l| positions(&l))
    };
    loops
        .strides
        .iter()
        .map(|strides| walk(strides).unwrap_or_default())
        .collect()
}

#[test]
fn leaves_as_few_loops_as_it_can() {
    for (given, expected) in [
        (loops(&[3, 2], &[&[1, 3]]), loops(&[6], &[&[1]])),
        (loops(&[1, 1], &[&[5, 9]]), loops(&[], &[&[]])),
        (loops(&[1, 3, 1, 2], &[&[9, 2, 9, 6]]), loops(&[6], &[&[2]])),
        (
            loops(&[4, 3, 2], &[&[1, 4, 12], &[0, 0, 0]]),
            loops(&[24], &[&[1], &[0]]),
        ),
        (
            loops(&[4, 3, 2], &[&[1, 4, 12], &[1, 0, 0]]),
            loops(&[4, 6], &[&[1, 4], &[1, 0]]),
        ),
        (
            loops(&[4, 3, 2], &[&[1, 4, 12], &[1, 4, 0]]),
            loops(&[12, 2], &[&[1, 12], &[1, 0]]),
        ),
    ] {
        case!("{given:?}")
            .advice(
                "Drop each loop of size 1. Compare with all that the loop inside covers by now, \
                 for every operand.",
            )
            .equal(expected, given.coalesced());
    }
}

#[test]
fn never_changes_what_is_visited() {
    for operand in small_layouts(&[2, 3, 1], &[1, 2, 3, 6, 0]) {
        let given = loops(
            operand.sizes(),
            &[&[1, 2, 6][..operand.dim()], operand.strides()],
        );
        case!("the positions visited by {given:?}")
            .equal(visits(&given), visits(&given.coalesced()));
    }
}
