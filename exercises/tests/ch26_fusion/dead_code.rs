use exercises::case;
use minitorch::Tensor;

use super::{Function, traced};

#[track_caller]
fn check(function: Function, expected: &[&str], advice: &str) {
    let mut graph = traced(function);
    let case = case!("the graph\n{graph}").advice(advice);
    graph.remove_dead_code();
    let kept = graph
        .nodes
        .iter()
        .map(|node| node.operator.schema().short_name());
    case.equal(expected.to_vec(), kept.collect());
}

#[test]
fn keeps_what_the_outputs_need_in_order() {
    let advice = "A node is needed for any output, at any distance.";
    check(
        |x| Ok(vec![x[0].exp()?.neg()?.sin()?]),
        &["exp", "neg", "sin"],
        advice,
    );
    check(
        |x| Ok(vec![x[0].exp()?, x[1].cos()?.mul(x[2].sin()?)?]),
        &["exp", "cos", "sin", "mul"],
        advice,
    );
}

#[test]
fn removes_a_whole_dead_chain() {
    let function: Function = |x| {
        let y = x[0].exp()?;
        y.neg()?.sin()?.cos()?;
        Ok(vec![y])
    };
    check(
        function,
        &["exp"],
        "A node that only dead nodes read is dead. Walk from the end.",
    );
}

#[test]
fn keeps_a_node_for_any_one_result() {
    let advice = "One needed result is enough, and it may not be the first.";
    check(
        |x| Ok(vec![x[0].exp()?.max_dim(0)?.1]),
        &["exp", "max"],
        advice,
    );
}

#[test]
fn keeps_effects_and_what_they_read() {
    let function: Function = |x| {
        x[0].add_(x[1].exp()?)?;
        x[1].cos()?;
        Tensor::randn([3])?;
        Ok(vec![])
    };
    check(
        function,
        &["exp", "add_", "randn"],
        "A node with an effect stays, and needs its inputs.",
    );
}
