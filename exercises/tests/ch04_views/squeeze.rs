use super::*;

#[test]
fn drops_only_the_named_dimension_and_only_at_size_1() {
    let base = layout(&[1, 3, 1, 0], &[50, 10, 2, 1], 7);
    let first = layout(&[3, 1, 0], &[10, 2, 1], 7);
    let third = layout(&[1, 3, 0], &[50, 10, 1], 7);
    for (dim, expected) in [
        (0, &first),
        (2, &third),
        (-2, &third),
        (1, &base),
        (3, &base),
    ] {
        let mut case = case!("squeeze({dim}) of {base:?}");
        if expected == &base {
            case = case.advice("This dimension's size is not 1, so nothing changes.");
        }
        case.equal(expected, &case.ok(base.squeeze(dim)));
    }
}

#[test]
fn leaves_a_0d_layout_alone() {
    let point = layout(&[], &[], 3);
    let case = case!("squeeze(0) with no dimensions").advice("There is no size 0 to look at.");
    case.equal(&point, &case.ok(point.squeeze(0)));
}

#[test]
fn refuses_a_dimension_out_of_range() {
    for (base, dim) in [(block(), 3), (block(), -4), (layout(&[], &[], 3), 1)] {
        case!("squeeze({dim}) of {base:?}")
            .advice("Let `wrap_dim` check the dimension first.")
            .refused(base.squeeze(dim), &["out of range"]);
    }
}
