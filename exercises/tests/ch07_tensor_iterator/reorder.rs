use super::*;

#[test]
fn follows_the_first_operand_that_has_an_opinion() {
    for (given, expected) in [
        (loops(&[], &[&[]]), &[][..]),
        (loops(&[2, 3], &[&[3, 1]]), &[1, 0]),
        (loops(&[2, 3], &[&[1, 2]]), &[0, 1]),
        (loops(&[2, 3], &[&[1, 2], &[3, 1]]), &[0, 1]),
        (loops(&[2, 3], &[&[0, 1], &[1, 0]]), &[1, 0]),
        (loops(&[1, 3], &[&[1, 1]]), &[0, 1]),
        (loops(&[2, 3, 4], &[&[1, 2, 6]]), &[0, 1, 2]),
        (loops(&[2, 3, 4], &[&[1, 0, 2]]), &[0, 1, 2]),
        (loops(&[2, 3, 4], &[&[3, 1, 0], &[1, 0, 2]]), &[2, 1, 0]),
    ] {
        case!("{given:?}")
            .advice("Go on past a pair with no answer, but stop at one that is in order. After a swap, the moving entry is in its new place.")
            .equal(expected, &given.fastest_first());
    }
}
