use super::*;

#[test]
fn moves_the_sizes_and_every_operand_s_strides() {
    let given = loops(&[2, 3, 4], &[&[12, 4, 1], &[0, 5, 7]]);
    for (order, expected) in [
        ([0, 1, 2], given.clone()),
        ([2, 1, 0], loops(&[4, 3, 2], &[&[1, 4, 12], &[7, 5, 0]])),
        ([1, 2, 0], loops(&[3, 4, 2], &[&[4, 1, 12], &[5, 7, 0]])),
    ] {
        let case = case!("{given:?} in the order {order:?}");
        let mut got = given.clone();
        got.reorder(&order);
        let is_inverse = got.sizes[..] == [4, 2, 3];
        let advice = if is_inverse {
            "`order[i]` says where the new loop `i` comes from, not where the old one goes."
        } else {
            ""
        };
        case.advice(advice).equal(expected, got);
    }
}
