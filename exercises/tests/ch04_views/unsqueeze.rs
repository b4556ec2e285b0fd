use super::*;

#[test]
fn inserts_a_dimension_of_size_1() {
    let front = layout(&[1, 2, 3, 4], &[100, 50, 10, 2], 7);
    let middle = layout(&[2, 3, 1, 4], &[50, 10, 8, 2], 7);
    let back = layout(&[2, 3, 4, 1], &[50, 10, 2, 1], 7);
    for (dim, expected) in [
        (0, &front),
        (2, &middle),
        (3, &back),
        (-1, &back),
        (-4, &front),
    ] {
        let case = case!("unsqueeze({dim}) of {:?}", block());
        let placed = case
            .clone()
            .advice("`dim` is a dimension of the result, which has one more.");
        let got = placed.ok(block().unsqueeze(dim));
        placed.equal(expected.sizes(), got.sizes());
        case.clone()
            .advice("The new stride steps over the whole of the next dimension.")
            .equal(expected.strides(), got.strides());
        case.equal(expected, &got);
    }
    let case = case!("unsqueeze(0) with no dimensions");
    case.equal(
        layout(&[1], &[1], 3),
        case.ok(layout(&[], &[], 3).unsqueeze(0)),
    );
}

#[test]
fn refuses_a_dimension_out_of_range() {
    for dim in [4, -5] {
        case!("unsqueeze({dim}) of three dimensions")
            .refused(block().unsqueeze(dim), &["out of range"]);
    }
}

#[test]
fn refuses_one_dimension_too_many() {
    let ones = [1; minitorch::layout::MAX_DIMS];
    case!("unsqueeze(0) of {} dimensions", ones.len())
        .advice("`Layout::new` checks the number of dimensions.")
        .refused(layout(&ones, &ones, 0).unsqueeze(0), &["at most"]);
}
