use super::*;

#[test]
fn takes_each_dimension_from_where_dims_says() {
    let rolled = layout(&[4, 2, 3], &[2, 50, 10], 7);
    for (dims, expected) in [
        ([0, 1, 2], &block()),
        ([2, 0, 1], &rolled),
        ([-1, -3, 1], &rolled),
    ] {
        let case = case!("permute({dims:?}) of {:?}", block())
            .advice("`dims[i]` says where dimension i comes from, not where it goes.");
        case.equal(expected, &case.ok(block().permute(&dims)));
    }
}

#[test]
fn refuses_what_is_not_an_order() {
    for dims in [&[0, 1][..], &[0, 1, 1], &[0, 2, -1], &[0, 1, 2, 0]] {
        let case = case!("permute({dims:?}) of three dimensions");
        let error = case
            .clone()
            .advice("Count the dimensions, and look for repeats once none is negative.")
            .refused(block().permute(dims), &[&format!("{dims:?}")]);
        case.advice("This is the error's kind.")
            .equal(ErrorKind::Runtime, error.kind());
    }
    case!("permute([0, 1, 3]) of three dimensions").refused(block().permute(&[0, 1, 3]), &["3"]);
}
