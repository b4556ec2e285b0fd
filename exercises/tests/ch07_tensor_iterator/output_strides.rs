use super::*;

#[test]
fn lie_in_the_given_order() {
    let block = loops(&[2, 3, 4], &[]);
    for (order, expected) in [
        ([2, 1, 0], [12, 4, 1]),
        ([0, 1, 2], [1, 2, 6]),
        ([1, 2, 0], [12, 1, 3]),
    ] {
        case!("sizes [2, 3, 4] in the order {order:?}")
            .advice("`order[0]` is the dimension whose stride is 1.")
            .equal(&expected[..], &block.dense_strides(&order));
    }
    case!("sizes [0, 3] in the order [0, 1]")
        .equal(&[1, 0][..], &loops(&[0, 3], &[]).dense_strides(&[0, 1]));
}
