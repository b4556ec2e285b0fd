//! Your first test. The course runs it against a right `round_up` and against several wrong ones.

/// Checks that `round_up` keeps the contract of `minitorch::storage::round_up`, and panics if not.
///
/// Call it on inputs of your choice and compare with `assert_eq!`. The wrong versions are each
/// right on many inputs, so think about where the edges are.
pub fn check_round_up(round_up: fn(usize, usize) -> usize) {
    // exercise: storage/first-test
    assert_eq!(
        round_up(1, 64),
        64,
        "it rounds up, not down or to the nearest"
    );
    assert_eq!(round_up(128, 64), 128, "a multiple stays as it is");
    assert_eq!(round_up(0, 64), 0, "0 is a multiple of everything");
    assert_eq!(
        round_up(11, 5),
        15,
        "the multiple need not be a power of two"
    );
    // end exercise
}
