use super::*;

#[test]
fn gives_every_operand_a_stride_for_every_loop() {
    let (matrix, row) = (layout(&[2, 3], &[3, 1]), layout(&[3], &[5]));
    let (column, flat) = (layout(&[2, 1], &[7, 1]), layout(&[1, 3], &[9, 2]));
    for (operands, expected) in [
        (&[&matrix][..], loops(&[2, 3], &[&[3, 1]])),
        (&[&matrix, &row], loops(&[2, 3], &[&[3, 1], &[0, 5]])),
        (&[&row, &column], loops(&[2, 3], &[&[0, 5], &[7, 0]])),
        (
            &[&layout(&[], &[]), &flat, &column],
            loops(&[2, 3], &[&[0, 0], &[0, 2], &[7, 0]]),
        ),
        (&[&flat, &row], loops(&[1, 3], &[&[9, 2], &[0, 5]])),
        (
            &[&column, &layout(&[0], &[1])],
            loops(&[2, 0], &[&[7, 0], &[0, 1]]),
        ),
    ] {
        let case = case!("{operands:?}")
            .advice("Find the common sizes first. A dimension that is stretched has stride 0.");
        case.equal(expected, case.ok(Loops::broadcast(operands)));
    }
    case!("sizes [2, 3] and [2]")
        .refused(Loops::broadcast(&[&matrix, &layout(&[2], &[1])]), &["[2]"]);
}
