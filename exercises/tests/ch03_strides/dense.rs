use super::*;

#[test]
fn means_that_sorted_positions_follow_one_another() {
    for layout in layouts() {
        let mut sorted = positions(&layout);
        sorted.sort();
        case!("{layout:?}")
            .advice(edge_case(&layout))
            .equal(is_one_run(&sorted), layout.is_dense());
    }
}

#[test]
fn takes_no_walk() {
    let layout = too_large_to_walk([1, 1 << 30]);
    case!("{layout:?}").equal(true, layout.is_dense());
}
