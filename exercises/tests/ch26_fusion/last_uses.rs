use exercises::case;

use super::{Function, lowered};

#[track_caller]
fn check(function: Function, groups: &[&[usize]], expected: &[&[usize]], advice: &str) {
    let graph = lowered(function);
    let case = case!("the groups {groups:?} of the graph\n{graph}").advice(advice);
    let groups: Vec<Vec<usize>> = groups.iter().map(|group| group.to_vec()).collect();
    let mut got = graph.last_uses(&groups);
    for values in &mut got {
        values.sort();
    }
    case.equal(expected.to_vec(), got.iter().map(Vec::as_slice).collect());
}

#[test]
fn a_value_goes_after_its_last_reader() {
    let function: Function = |x| Ok(vec![x[0].mm(&x[1])?.mm(&x[0])?]);
    let advice = "%0 is needed until the second group has run. Walk from the end.";
    check(function, &[&[0], &[1]], &[&[1], &[0, 3]], advice);
}

#[test]
fn an_output_stays() {
    let function: Function = |x| {
        let y = x[0].mm(&x[1])?;
        Ok(vec![y.mm(&y)?, y, x[0].clone()])
    };
    check(
        function,
        &[&[0], &[1]],
        &[&[1], &[]],
        "The caller needs every output.",
    );
}

#[test]
fn a_result_that_nothing_reads_goes_at_once() {
    let advice = "A group uses all its results, even one that it does not store.";
    check(
        |x| Ok(vec![x[0].max_dim(0)?.1]),
        &[&[0]],
        &[&[0, 3]],
        advice,
    );
}

#[test]
fn the_order_of_the_groups_counts() {
    let function: Function = |x| Ok(vec![x[0].exp()?.add(x[0].mm(&x[1])?)?]);
    let advice = "`exp` is the first node, but its group runs last.";
    check(function, &[&[1], &[0, 2]], &[&[1], &[0, 3, 4]], advice);
}
