use super::*;

#[test]
fn lies_in_the_given_order() {
    let cases: [(&[usize], &[usize], &[usize]); 6] = [
        (&[], &[], &[]),
        (&[2, 3, 4], &[2, 1, 0], &[12, 4, 1]),
        (&[2, 3, 4], &[2, 0, 1], &[4, 8, 1]),
        (&[2, 3, 4], &[0, 1, 2], &[1, 2, 6]),
        (&[3, 0], &[1, 0], &[1, 1]),
        (&[0, 3], &[0, 1], &[1, 0]),
    ];
    for (sizes, order, strides) in cases {
        let case = case!("sizes {sizes:?} in the order {order:?}");
        case.equal(
            layout(sizes, strides),
            case.ok(ordered_layout(&loops(sizes, &[]), order)),
        );
    }
}

#[test]
fn refuses_sizes_whose_product_overflows() {
    let huge = loops(&[1 << 30; 3], &[]);
    for order in [[2, 1, 0], [0, 1, 2]] {
        case!("three sizes of 2^30 in the order {order:?}")
            .advice(
                "`Layout::contiguous` must see the sizes before `dense_strides` multiplies them.",
            )
            .refused(ordered_layout(&huge, &order), &[]);
    }
}
