use super::*;

#[test]
fn drops_the_dimension_and_moves_the_offset() {
    for (dim, index, expected) in [
        (0, 0, layout(&[3, 4], &[10, 2], 7)),
        (0, 1, layout(&[3, 4], &[10, 2], 57)),
        (1, 2, layout(&[2, 4], &[50, 2], 27)),
        (-1, 3, layout(&[2, 3], &[50, 10], 13)),
        (2, -1, layout(&[2, 3], &[50, 10], 13)),
        (1, -3, layout(&[2, 4], &[50, 2], 7)),
    ] {
        let mut case = case!("select({dim}, {index}) of {:?}", block());
        if index < 0 {
            case = case.advice("A negative index counts from the end.");
        }
        let got = case.ok(block().select(dim, index));
        if index >= 0 && got.offset() != expected.offset() {
            case = case.advice("From the old offset, take `index` steps along the dimension.");
        }
        case.equal(expected, got);
    }
}

#[test]
fn can_leave_no_dimensions() {
    let line = layout(&[5], &[3], 2);
    let case = case!("select(0, 4) of {line:?}");
    case.equal(layout(&[], &[], 14), case.ok(line.select(0, 4)));
}
