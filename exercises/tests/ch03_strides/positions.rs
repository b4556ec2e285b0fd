use super::*;

#[test]
fn visits_each_element_once_and_then_stops() {
    for layout in small_layouts(&[2, 3, 1, 0], &[1, 7, 0]) {
        let expected = positions(&layout);
        let case = case!("{layout:?}");
        let mut walk = layout.positions();
        let got: Vec<_> = walk
            .by_ref()
            .take(expected.len() + 1)
            .map(|at| case.ok(at))
            .collect();
        let advice = if got.len() != expected.len() {
            "`remaining` counts the elements that are left. When does it change, and when is it 0?"
        } else if got.first() != expected.first() {
            "`index` is already the index of the next element. Use it before you advance it."
        } else {
            "Each call must move `index` on by one element."
        };
        case.clone().advice(advice).equal(expected, got);
        case.require(
            walk.next().is_none(),
            "`None` again after the end",
            "a position",
        );
    }
}
