use exercises::case;
use minitorch::Device;
use minitorch::fusion::Graph;

use super::lowered;

/// Asks about the first node and the last, both ways round.
#[track_caller]
fn check(graph: Graph, expected: bool, advice: &str) {
    let first = &graph.nodes[0];
    let last = graph.nodes.last().unwrap();
    let case = case!("the first and last nodes of the graph\n{graph}").advice(advice);
    case.equal(expected, graph.can_fuse(first, last));
    case.equal(expected, graph.can_fuse(last, first));
}

#[test]
fn strides_and_dtypes_may_differ() {
    let advice = "Compare only the sizes and the devices of the results.";
    check(
        lowered(|x| Ok(vec![x[0].exp()?, x[2].mul(&x[1])?])),
        true,
        advice,
    );
    check(
        lowered(|x| Ok(vec![x[0].exp()?, x[1].t()?.gt(0)?])),
        true,
        advice,
    );
}

#[test]
fn sizes_and_devices_may_not() {
    let graph = lowered(|x| Ok(vec![x[0].exp()?, x[1].view([9])?.exp()?]));
    check(
        graph,
        false,
        "The results have as many elements, but other sizes.",
    );
    let mut graph = lowered(|x| Ok(vec![x[0].exp()?, x[1].exp()?]));
    graph.values[4].device = Device::Cuda(0);
    check(graph, false, "%4 is on a GPU, and %3 is on the CPU.");
}

#[test]
fn both_must_be_elementwise() {
    let mut graph = lowered(|x| Ok(vec![x[0].exp()?.mm(&x[1])?]));
    graph.nodes[1].results.clear();
    check(
        graph,
        false,
        "A node that is not elementwise may have no result.",
    );
    let graph = lowered(|x| Ok(vec![x[0].exp()?.mm(&x[1])?]));
    check(graph, false, "`mm` is not elementwise.");
}
