use std::panic::catch_unwind;

use super::*;

type RoundUp = fn(usize, usize) -> usize;

const WRONG: [(&str, RoundUp); 4] = [
    ("rounds down", |n, m| n - n % m),
    ("moves a multiple on to the next one", |n, m| n + m - n % m),
    ("turns 0 into `multiple`", |n, m| round_up(n, m).max(m)),
    ("works for powers of two alone", |n, m| {
        (n + m - 1) & !(m - 1)
    }),
];

#[test]
fn accepts_the_right_answer_and_catches_wrong_ones() {
    let right = case!("a right round_up").advice("Your test must accept this one.");
    my_test::check_round_up(round_up);
    drop(right);
    let missed = WRONG
        .iter()
        .find(|(_, f)| catch_unwind(|| my_test::check_round_up(*f)).is_ok());
    if let Some((flaw, _)) = missed {
        case!("a round_up that {flaw}")
            .advice("Which input would show this flaw? Add an `assert_eq!` for it.")
            .fail("your test to panic", "no panic");
    }
}
