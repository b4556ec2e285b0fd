use super::*;

#[test]
fn means_that_positions_follow_one_another() {
    for layout in layouts() {
        let expected = is_one_run(&positions(&layout));
        case!("{layout:?}")
            .advice(edge_case(&layout))
            .equal(expected, layout.is_contiguous());
    }
}

#[test]
fn takes_no_walk() {
    let layout = too_large_to_walk([1 << 30, 1]);
    case!("{layout:?}").equal(true, layout.is_contiguous());
}
