use super::*;

#[test]
fn visits_the_elements_whose_column_is_the_row_plus_the_shift() {
    for (rows, columns) in [(3, 3), (2, 5), (4, 2), (0, 3)] {
        let matrix = layout(&[rows, columns], &[20, 3], 7);
        for shift in [0, 1, 2, 5, 9, -1, -3, -9] {
            let mut expected = Vec::new();
            for (n, at) in positions(&matrix).into_iter().enumerate() {
                if (n % columns) as i64 - (n / columns) as i64 == shift {
                    expected.push(at);
                }
            }
            let case = case!("the positions of diagonal({shift}, 0, 1) of {matrix:?}");
            let view = case.ok(matrix.diagonal(shift, 0, 1));
            let got = positions(&view);
            let advice = if got.len() != expected.len() {
                "How many rows and columns are left from the start on? The fewer decide."
            } else if got.first() != expected.first() {
                "A positive shift skips columns, and a negative one skips rows."
            } else {
                "One step along the diagonal goes down a row and right a column."
            };
            case.clone().advice(advice).equal(&expected, &got);
            if expected.is_empty() {
                case.advice("An empty diagonal keeps the offset.")
                    .equal(layout(&[0], &[23], 7), view);
            }
        }
    }
}

#[test]
fn keeps_the_other_dimensions_in_front() {
    let base = layout(&[2, 3, 4, 5], &[300, 50, 10, 2], 7);
    for (dim1, dim2, expected) in [
        (0, 1, layout(&[4, 5, 2], &[10, 2, 350], 57)),
        (1, 3, layout(&[2, 4, 3], &[300, 10, 52], 9)),
        (3, 1, layout(&[2, 4, 2], &[300, 10, 52], 57)),
    ] {
        let case = case!("diagonal(1, {dim1}, {dim2}) of {base:?}")
            .advice("`rows` and `columns` may be any two dimensions, in either order.");
        case.equal(expected, case.ok(base.diagonal(1, dim1, dim2)));
    }
}

#[test]
fn takes_the_widest_shifts() {
    for shift in [i64::MAX, i64::MIN] {
        let case = case!("diagonal({shift}, 0, 1) of {:?}", block())
            .advice("`-shift` can overflow, and `unsigned_abs` cannot. An empty view stays put.");
        case.equal(
            layout(&[4, 0], &[2, 60], 7),
            case.ok(block().diagonal(shift, 0, 1)),
        );
    }
}
