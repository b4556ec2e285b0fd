use exercises::case;
use minitorch::fusion::Boundary;

use super::{Function, lowered};

#[track_caller]
fn check(function: Function, group: &[usize], [loads, stores]: [&[usize]; 2], advice: &str) {
    let graph = lowered(function);
    let expected = Boundary {
        loads: loads.to_vec(),
        stores: stores.to_vec(),
    };
    case!("nodes {group:?} of the graph\n{graph}")
        .advice(advice)
        .equal(expected, graph.boundary(group));
}

#[test]
fn a_chain_stores_only_its_end() {
    let advice = "What is made and used inside the group is neither loaded nor stored.";
    check(
        |x| Ok(vec![x[1].exp()?.mul(&x[0])?]),
        &[0, 1],
        [&[1, 0], &[4]],
        advice,
    );
}

#[test]
fn lists_a_value_once() {
    let function: Function = |x| {
        let y = x[0].mul(&x[1])?.add(&x[0])?;
        Ok(vec![y.mm(&y)?, y.clone(), y])
    };
    check(
        function,
        &[0, 1],
        [&[0, 1], &[4]],
        "%0 is read twice, and %4 is wanted four times.",
    );
}

#[test]
fn stores_what_is_used_both_inside_and_outside() {
    let function: Function = |x| {
        let y = x[0].exp()?;
        Ok(vec![y.neg()?, y])
    };
    check(
        function,
        &[0, 1],
        [&[0], &[3, 4]],
        "Both are returned. List them as they are made.",
    );
}

#[test]
fn a_group_may_have_gaps() {
    let function: Function = |x| {
        let y = x[0].exp()?;
        let total = y.sum()?;
        Ok(vec![y.neg()?.sin()?, total])
    };
    let advice = "`group` holds indices of nodes, not values. The nodes between them are outside.";
    check(function, &[0, 2], [&[0], &[3, 5]], advice);
    check(function, &[1], [&[3], &[4]], advice);
}

#[test]
fn stores_nothing_that_is_not_wanted() {
    let advice = "Nothing reads the first result of `max`.";
    check(|x| Ok(vec![x[0].max_dim(0)?.1]), &[0], [&[0], &[4]], advice);
}
