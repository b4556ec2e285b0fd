use exercises::case;

use super::{Function, lowered};

#[track_caller]
fn check(function: Function, expected: &[&[usize]], advice: &str) {
    let graph = lowered(function);
    let groups = graph.groups();
    case!("the levels {:?} of the graph\n{graph}", graph.levels())
        .advice(advice)
        .equal(
            expected.to_vec(),
            groups.iter().map(Vec::as_slice).collect(),
        );
}

#[test]
fn a_group_has_one_level() {
    let function: Function = |x| Ok(vec![x[0].exp()?.neg()?.mm(&x[1])?.sin()?]);
    check(
        function,
        &[&[0, 1], &[2], &[3]],
        "Nodes of different levels never share a group.",
    );
}

#[test]
fn one_level_may_have_several_groups() {
    let function: Function = |x| {
        let (matrix, row) = (x[0].exp()?, x[2].exp()?);
        Ok(vec![
            x[0].mm(&x[1])?,
            x[1].mm(&x[0])?,
            matrix.neg()?,
            row.neg()?,
        ])
    };
    let advice = "Look at all the groups so far, and join one only if the nodes can fuse.";
    check(function, &[&[0, 4], &[1, 5], &[2], &[3]], advice);
}

#[test]
fn the_highest_level_runs_first() {
    let function: Function = |x| Ok(vec![x[0].exp()?.add(x[0].mm(&x[1])?)?]);
    check(
        function,
        &[&[1], &[0, 2]],
        "`add` needs `mm`. Sort the groups by level.",
    );
}

#[test]
fn a_long_chain_is_cut() {
    let graph = lowered(|x| Ok(vec![(0..131).try_fold(x[0].clone(), |y, _| y.sin())?]));
    let groups = graph.groups();
    let case = case!("a chain of 131 calls of `sin`").advice(
        "A group holds at most `MAX_FUSED` nodes, and the newest group is the one to join.",
    );
    case.equal(vec![64, 64, 3], groups.iter().map(Vec::len).collect());
    case.equal((0..131).collect(), groups.concat());
}
