use exercises::case;
use minitorch::dispatch::Dispatcher;
use minitorch::fusion::Graph;

use super::{Function, traced};

const WRITE: Function = |x| Ok(vec![x[0].exp()?.neg_()?]);

/// Asks about the result of the graph's last `neg_`.
#[track_caller]
fn check(graph: Graph, expected: bool, advice: &str) {
    let mut nodes = graph.nodes.iter();
    let write = nodes.rfind(|node| node.operator.schema().short_name() == "neg_");
    let value = write.unwrap().results[0];
    case!("%{value} of the graph\n{graph}")
        .advice(advice)
        .equal(expected, graph.is_private(value));
}

#[test]
fn a_tensor_that_the_graph_made_is_private() {
    check(
        traced(WRITE),
        true,
        "`exp` made the base, which has no view.",
    );
    let graph = traced(|x| {
        let y = x[0].exp()?;
        x[1].t()?;
        Ok(vec![y.neg_()?.neg_()?])
    });
    check(graph, true, "Only a view with the same base matters.");
}

#[test]
fn an_input_is_not() {
    let graph = traced(|x| Ok(vec![x[1].exp()?, x[0].neg_()?]));
    check(
        graph,
        false,
        "The caller can see an input. Which node made the base?",
    );
}

#[test]
fn only_the_views_so_far_count() {
    let graph = traced(|x| {
        let y = x[0].exp()?;
        Ok(vec![y.t()?, y.neg_()?])
    });
    check(graph, false, "The earlier view must see the write.");
    let graph = traced(|x| Ok(vec![x[0].exp()?.t()?.neg_()?]));
    check(graph, false, "The base must see a write to its view.");
    let graph = traced(|x| Ok(vec![x[0].exp()?.neg_()?.t()?]));
    check(
        graph,
        true,
        "A view that is made after the write does not matter.",
    );
}

#[test]
fn the_result_of_a_custom_operator_is_not() {
    let mut graph = traced(WRITE);
    let custom = Dispatcher::default().define("mine::cached(Tensor x) -> Tensor");
    graph.nodes[0].operator = custom.unwrap();
    check(
        graph,
        false,
        "A custom operator may keep the tensor that it returns.",
    );
}

#[test]
fn the_layout_must_be_that_of_a_new_tensor() {
    let wide = super::random(1, &[6, 6]);
    let shifted = wide.narrow(0, 1, 3).unwrap();
    let with_gaps = wide.narrow(1, 0, 3).unwrap();
    for other in [shifted, with_gaps] {
        let mut graph = traced(WRITE);
        graph.values[4].layout = other.layout().clone();
        check(
            graph,
            false,
            &format!("Its layout is {:?}.", other.layout()),
        );
    }
}
