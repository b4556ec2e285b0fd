use super::*;

#[test]
fn gives_the_next_multiple() {
    for multiple in [4, 64, 1, 5, 48] {
        for n in (1..200).chain([0, 1 << 30, (1 << 60) + 1]) {
            let expected = (n..).find(|m| m % multiple == 0).unwrap();
            case!("round_up({n}, {multiple})")
                .advice(if n > 1 << 53 {
                    "An `f64` cannot hold every integer of this size. Compute with integers."
                } else if expected == n {
                    "What should happen when n is a multiple already?"
                } else {
                    "How many whole groups of `multiple` does it take to hold n?"
                })
                .equal(expected, round_up(n, multiple));
        }
    }
}
