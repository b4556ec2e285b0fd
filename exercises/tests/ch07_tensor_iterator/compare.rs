use super::*;

use Pace::{Faster, Slower};

/// Checks `compare(0, 1)` and `compare(1, 0)`.
fn check(given: Loops, expected: [Option<Pace>; 2], advice: &str) {
    for ((a, b), expected) in [(0, 1), (1, 0)].into_iter().zip(expected) {
        case!("compare({a}, {b}) for {given:?}")
            .advice(advice)
            .equal(expected, given.compare(a, b));
    }
}

#[test]
fn the_smaller_stride_is_faster() {
    check(loops(&[2, 3], &[&[1, 2]]), [Some(Faster), Some(Slower)], "");
    check(loops(&[3, 2], &[&[1, 3]]), [Some(Faster), Some(Slower)], "");
    check(
        loops(&[2, 3], &[&[3, 1], &[1, 2]]),
        [Some(Slower), Some(Faster)],
        "",
    );
}

#[test]
fn a_broadcast_operand_leaves_it_to_the_next() {
    let advice = "An operand with a stride of 0 has no answer, but a later one may have.";
    check(loops(&[2, 3], &[&[0, 1], &[1, 0]]), [None, None], advice);
    check(
        loops(&[2, 3], &[&[0, 1], &[3, 1]]),
        [Some(Slower), Some(Faster)],
        advice,
    );
}

#[test]
fn equal_strides_can_only_say_slower() {
    let advice = "With equal strides, only a larger size of `a` is an answer.";
    check(loops(&[1, 1], &[&[1, 1]]), [None, None], advice);
    check(loops(&[3, 1], &[&[1, 1]]), [Some(Slower), None], advice);
    check(
        loops(&[3, 1], &[&[1, 1], &[1, 3]]),
        [Some(Slower), Some(Slower)],
        advice,
    );
}
