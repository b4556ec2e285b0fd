use super::*;

#[test]
fn counts_through_every_index_and_back_to_zero() {
    for sizes in small_shapes(4, &[2, 3, 1]) {
        let all = indices(&sizes);
        for (before, expected) in all.iter().zip(all.iter().cycle().skip(1)) {
            let case = case!("index {before:?} with sizes {sizes:?}")
                .advice("The last digit, if any, turns. Another turns only on a carry.");
            let mut index = before.clone();
            advance(&mut index, &sizes);
            case.equal(expected, &index);
        }
    }
}
