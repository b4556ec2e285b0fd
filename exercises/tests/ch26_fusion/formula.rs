use exercises::case;
use minitorch::DType::{F32, I64};
use minitorch::fusion::Formula;
use minitorch::fusion::Operand::{Number, Value};
use minitorch_kernels::work::{Comparison, MapOp};

use super::{Function, traced};

/// Checks the formula of the function's last call.
#[track_caller]
fn check(function: Function, expected: Option<Formula>, advice: &str) {
    let graph = traced(function);
    let node = graph.nodes.last().unwrap();
    case!("the last node of the graph\n{graph}")
        .advice(advice)
        .equal(expected, graph.formula(node, node.results[0]));
}

#[test]
fn names_the_values_in_the_order_of_the_request() {
    let formula = |op, operands| {
        Some(Formula {
            op,
            common: F32,
            operands,
        })
    };
    check(
        |x| Ok(vec![x[1].exp()?]),
        formula(MapOp::Exp, vec![Value(1)]),
        "",
    );
    let advice = "There is an operand for each of the request's inputs, in their order.";
    let expected = formula(MapOp::Div, vec![Value(2), Value(0)]);
    check(|x| Ok(vec![x[2].div(&x[0])?]), expected, advice);
    let expected = formula(MapOp::Mul, vec![Value(1), Value(1)]);
    check(|x| Ok(vec![x[1].mul(&x[1])?]), expected, advice);
}

#[test]
fn keeps_a_constant_and_the_common_dtype() {
    let expected = Formula {
        op: MapOp::Compare(Comparison::Gt),
        common: F32,
        operands: vec![Value(3), Number(0.5.into())],
    };
    let advice = "The operands' common dtype is the request's, and not that of the result.";
    check(
        |x| Ok(vec![x[0].to_dtype(I64)?.gt(0.5)?]),
        Some(expected),
        advice,
    );
}

#[test]
fn other_operators_have_none() {
    let advice = "This operator makes no request.";
    check(|x| Ok(vec![x[0].mm(&x[1])?]), None, advice);
    check(|x| Ok(vec![x[0].t()?]), None, advice);
}

#[test]
fn the_output_must_lie_as_it_was_traced() {
    let mut graph = traced(|x| Ok(vec![x[0].exp()?, x[0].t()?]));
    graph.values[3].layout = graph.values[4].layout.clone();
    case!("exp of a contiguous matrix, whose result was traced as transposed")
        .advice("Compare the request's output with the result's spec, using `locates`.")
        .equal(None, graph.formula(&graph.nodes[0], 3));
}
