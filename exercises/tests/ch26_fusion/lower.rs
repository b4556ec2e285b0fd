use exercises::case;
use minitorch::fusion::Graph;
use minitorch::{DType, Device};

use super::traced;

const FUSED: &str = "elementwise";
const PLAIN: &str = "ordinary";
const EFFECT: &str = "ordinary, with an effect";

#[track_caller]
fn check(mut graph: Graph, expected: &[&str], advice: &str) {
    let case = case!("the graph\n{graph}").advice(advice);
    graph.lower();
    let nodes = graph.nodes.iter();
    let kinds = nodes.map(|node| match (node.is_elementwise(), node.has_effect) {
        (true, false) => FUSED,
        (true, true) => "elementwise, with an effect",
        (false, false) => PLAIN,
        (false, true) => EFFECT,
    });
    case.equal(expected.to_vec(), kinds.collect());
}

#[test]
fn lowers_the_elementwise_nodes() {
    let graph = traced(|x| Ok(vec![x[0].exp()?.mm(&x[1])?.max_dim(0)?.0.neg()?]));
    check(
        graph,
        &[FUSED, PLAIN, PLAIN, FUSED],
        "Go on after a node that has no formula.",
    );
}

#[test]
fn functionalizes_a_private_write() {
    let graph = traced(|x| Ok(vec![x[0].exp()?.neg_()?]));
    check(
        graph,
        &[FUSED, FUSED],
        "A lowered node has no effect any more.",
    );
}

#[test]
fn keeps_any_other_effect() {
    let graph = traced(|x| Ok(vec![x[0].neg_()?]));
    check(
        graph,
        &[EFFECT],
        "The caller must see this write. Ask `is_private`.",
    );
    let graph = traced(|x| Ok(vec![x[0].exp()?.normal_()?]));
    check(
        graph,
        &[FUSED, EFFECT],
        "A node without a formula stays as it is.",
    );
}

#[test]
fn leaves_a_division_that_can_fail() {
    let graph = traced(|x| {
        let whole = x[0].to_dtype(DType::I64)?;
        Ok(vec![whole.floor_divide(&whole)?, whole.floor_divide(2)?])
    });
    let advice = "An integer division by a tensor must check for zero. Ask `can_fail`.";
    check(graph, &[FUSED, PLAIN, FUSED], advice);
}

#[test]
fn leaves_a_device_without_a_code_generator() {
    let mut graph = traced(|x| Ok(vec![x[0].exp()?]));
    for spec in &mut graph.values {
        spec.device = Device::Meta;
    }
    check(
        graph,
        &[PLAIN],
        "Its values are on Meta. Ask `has_code_generator`.",
    );
}
