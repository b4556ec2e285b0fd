use exercises::case;
use minitorch::fusion::Graph;
use minitorch::{DType, Tensor};

use super::{calls, random, traced};

fn names(graph: &Graph) -> Vec<&str> {
    let nodes = graph.nodes.iter();
    nodes
        .map(|node| node.operator.schema().short_name())
        .collect()
}

#[test]
fn records_each_call_in_order() {
    let case = case!("y = x[1].mul(&x[0]); y.relu_(); y.t().exp()");
    let graph = traced(|x| {
        let y = x[1].mul(&x[0])?;
        y.relu_()?;
        Ok(vec![y.t()?.exp()?, x[2].clone()])
    });
    let expected = "%3 = mul(%1, %0); %4 = relu_(%3); %5 = t(%4); %6 = exp(%5)";
    case.equal(expected, &calls(&graph).join("; "));
    case.equal(vec![6, 2], graph.outputs);
}

#[test]
fn leaves_out_the_calls_that_an_operator_makes() {
    let case = case!("x[0].matmul(&x[1])?.mean()")
        .advice("`depth` is 1 while an operator runs, and 0 again afterwards.");
    let graph = traced(|x| Ok(vec![x[0].matmul(&x[1])?.mean()?]));
    case.equal(vec!["matmul", "mean"], names(&graph));
}

#[test]
fn records_the_parts_of_a_decomposed_operator() {
    let case = case!("x[0].to_dtype(DType::F64)")
        .advice("`aten::to.dtype` is in `DECOMPOSED`, which holds full names.");
    let graph = traced(|x| Ok(vec![x[0].to_dtype(DType::F64)?]));
    case.equal(vec!["_to_copy"], names(&graph));
}

#[test]
fn only_the_call_that_draws_has_an_effect() {
    let case = case!("the effects in Tensor::randn([3])?.exp()")
        .advice("Clear `has_drawn` before each call runs.");
    let graph = traced(|_| Ok(vec![Tensor::randn([3])?.exp()?]));
    let effects = graph.nodes.iter().map(|node| node.has_effect);
    case.equal(vec![true, false], effects.collect());
}

#[test]
fn runs_the_call_on_the_fake_of_a_captured_tensor() {
    let w = random(1, &[3, 3]);
    let case = case!("w.t()?.mul(&w), where w is captured")
        .advice("`call.args` holds the real `w`. Make new arguments with `with_tensors`.");
    let graph = case.ok(Graph::capture(|_| Ok(vec![w.t()?.mul(&w)?]), &[]));
    case.equal("%1 = t(%0); %2 = mul(%1, %0)", &calls(&graph).join("; "));
    case.equal(0, graph.aliases[1].base);
}

#[test]
fn a_failed_call_breaks_the_graph() {
    let function = |x: &[Tensor]| Ok(vec![x[0].mm(&x[0]).unwrap_or(x[0].clone())]);
    case!("a function that ignores the error of `mm`")
        .advice("`depth` must return to 0 when the call fails, too.")
        .refused(Graph::capture(function, &[&random(1, &[2, 3])]), &["mm"]);
}

#[test]
fn refuses_a_tensor_that_requires_grad() {
    let x = random(1, &[3]).requires_grad_(true).unwrap();
    case!("exp of a tensor that requires grad")
        .advice("Ask `check_traceable` first.")
        .refused(
            Graph::capture(|x| Ok(vec![x[0].exp()?]), &[&x]),
            &["requires grad"],
        );
}
