use exercises::case;
use minitorch::Scalar;
use minitorch::dispatch::Value;
use minitorch::fusion::Tracer;

use super::{fake, operator, random};

fn tracer() -> Tracer {
    Tracer::new(&[&random(1, &[3]), &random(2, &[3])]).unwrap()
}

#[test]
fn keeps_every_argument_in_order() {
    let mut tracer = tracer();
    let x = tracer.fakes.clone();
    let case = case!("add(x[1], x[0], alpha=7)");
    let args = [(&x[1]).into(), (&x[0]).into(), Scalar::from(7).into()];
    let node = case.ok(tracer.new_node(operator("aten::add.Tensor"), &args));
    case.equal("add(%1, %0, 7)", &node.to_string());
    case.require(!node.has_effect, "no effect", "an effect");
    case.require(node.formula.is_none(), "no formula", "a formula");
    case.advice("`add_node` puts the node in the graph, after the call has run.")
        .equal(0, tracer.graph.nodes.len());
}

#[test]
fn names_the_tensors_of_a_list() {
    let mut tracer = tracer();
    let list = [tracer.fakes[1].clone(), random(3, &[2])];
    let case = case!("cat([x[1], a real tensor], 0)");
    let args = [Value::Tensors(&list), Value::Int(0)];
    let node = case.ok(tracer.new_node(operator("aten::cat"), &args));
    case.equal("cat([%1, %2], 0)", &node.to_string());
}

#[test]
fn a_write_is_an_effect() {
    let mut tracer = tracer();
    let x = tracer.fakes[0].clone();
    let case = case!("x[0].relu_()").advice("Ask the schema whether the operator writes.");
    let node = case.ok(tracer.new_node(operator("aten::relu_"), &[(&x).into()]));
    case.require(node.has_effect, "an effect", "none");
}

#[test]
fn passes_on_each_refusal() {
    let node = tracer().new_node(operator("aten::exp"), &[(&fake(&[3])).into()]);
    case!("exp of an unknown fake").refused(node, &["fake tensor"]);
    let node = tracer().new_node(operator("aten::relu_"), &[(&random(3, &[3])).into()]);
    case!("relu_ of a real tensor")
        .advice("Show the node to `check_writes`.")
        .refused(node, &["writes to a tensor that it captured"]);
}
