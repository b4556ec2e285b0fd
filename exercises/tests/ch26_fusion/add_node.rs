use std::sync::Arc;

use exercises::case;
use minitorch::dispatch::{Dispatcher, Operator};
use minitorch::fusion::Tracer;

use super::{calls, fake, operator, random};

/// Records a call on the only input that returns that same tensor.
fn record(operator: Arc<Operator>, has_drawn: bool) -> Tracer {
    let mut tracer = Tracer::new(&[&random(1, &[3])]).unwrap();
    let x = tracer.fakes[0].clone();
    let node = tracer.new_node(operator, &[(&x).into()]).unwrap();
    tracer.has_drawn = has_drawn;
    tracer.add_node(node, &[x]);
    tracer
}

#[test]
fn each_output_is_a_new_value() {
    let mut tracer = record(operator("aten::relu_"), false);
    let case = case!("x.relu_(), and then a call with two results")
        .advice("Every output is a new value, even the tensor that `relu_` wrote to.");
    let x = tracer.fakes[0].clone();
    let pair = Dispatcher::default().define("mine::pair(Tensor x) -> (Tensor, Tensor)");
    let node = tracer.new_node(pair.unwrap(), &[(&x).into()]).unwrap();
    tracer.add_node(node, &[fake(&[2]), fake(&[5])]);
    case.equal(
        "%1 = relu_(%0); %2, %3 = pair(%1)",
        &calls(&tracer.graph).join("; "),
    );
    case!("the sizes of %3").equal(&[5][..], tracer.graph.values[3].layout.sizes());
}

#[test]
fn finds_all_three_kinds_of_effect() {
    let custom = Dispatcher::default().define("mine::log(Tensor x) -> Tensor");
    let cases = [
        (
            operator("aten::exp"),
            false,
            false,
            "This call only computes its result.",
        ),
        (
            operator("aten::exp"),
            true,
            true,
            "Drawing random numbers is an effect.",
        ),
        (
            operator("aten::relu_"),
            false,
            true,
            "Keep the effect that `new_node` found.",
        ),
        (
            custom.unwrap(),
            false,
            true,
            "A custom operator might do anything.",
        ),
    ];
    for (operator, has_drawn, expected, advice) in cases {
        let name = operator.schema().name();
        let case = case!("has_effect of {name}, with has_drawn = {has_drawn}").advice(advice);
        let nodes = record(operator, has_drawn).graph.nodes;
        case.equal(
            vec![expected],
            nodes.iter().map(|it| it.has_effect).collect(),
        );
    }
}
