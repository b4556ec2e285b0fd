use super::*;

#[test]
fn takes_each_dimension_from_where_the_order_says() {
    let layout = Layout::new(&[2, 3, 4], &[50, 10, 2], 7).unwrap();
    for (order, sizes, strides) in [
        ([0, 1, 2], [2, 3, 4], [50, 10, 2]),
        ([1, 0, 2], [3, 2, 4], [10, 50, 2]),
        ([2, 0, 1], [4, 2, 3], [2, 50, 10]),
    ] {
        let case = case!("order {order:?} of {layout:?}");
        let got = layout.reordered(&order);
        case.clone()
            .advice("`order[i]` says where dimension i comes from, not where it goes.")
            .equal(&sizes[..], got.sizes());
        case.clone()
            .advice("A stride belongs to its dimension, and moves with its size.")
            .equal(&strides[..], got.strides());
        case.require(got.offset() == 7, "offset 7", got.offset());
    }
}

#[test]
fn leaves_a_0d_layout_alone() {
    let layout = Layout::new(&[], &[], 3).unwrap();
    case!("order [] of {layout:?}").equal(&layout, &layout.reordered(&[]));
}
