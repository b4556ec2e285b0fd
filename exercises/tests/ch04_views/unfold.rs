use super::*;

#[test]
fn visits_every_whole_window() {
    let line = layout(&[7], &[3], 4);
    let elements = positions(&line);
    for step in [1, 2, 3, 9] {
        for size in [3, 1, 2, 7] {
            let expected: Vec<_> = elements.windows(size).step_by(step).collect();
            let case = case!("unfold(0, {size}, {step}) of {line:?}");
            let view = case.ok(line.unfold(0, size as i64, step as i64));
            case.clone()
                .advice("Count the first window, and then the steps that still fit after it.")
                .equal(&[expected.len(), size][..], view.sizes());
            case.advice("These are the positions. Only the step between windows is longer.")
                .equal(expected.concat(), positions(&view));
        }
    }
}

#[test]
fn puts_the_window_last() {
    for (dim, size, step, expected) in [
        (1, 2, 1, layout(&[2, 2, 4, 2], &[50, 10, 2, 10], 7)),
        (2, 2, 2, layout(&[2, 3, 2, 2], &[50, 10, 4, 2], 7)),
        (0, 0, 1, layout(&[3, 3, 4, 0], &[50, 10, 2, 50], 7)),
    ] {
        let case = case!("unfold({dim}, {size}, {step}) of {:?}", block());
        case.equal(expected, case.ok(block().unfold(dim, size, step)));
    }
}

#[test]
fn takes_the_longest_step() {
    let case = case!("unfold(1, 2, i64::MAX) of {:?}", block())
        .advice("A stride times this step overflows. See `stride_of_steps`.");
    case.equal(
        &[2, 1, 4, 2][..],
        case.ok(block().unfold(1, 2, i64::MAX)).sizes(),
    );
}
