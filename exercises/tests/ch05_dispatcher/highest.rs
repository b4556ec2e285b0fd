use super::*;

#[test]
fn is_the_key_of_the_highest_bit() {
    for keys in all_subsets() {
        case!("{keys:?}")
            .advice("Bit 0 is `Key::ALL[0]`. Which bit is the highest that is set?")
            .equal(keys.last().copied(), set(&keys).highest());
    }
}
