use exercises::case;
use minitorch::DType::{BF16, Bool, F32};
use minitorch::Tensor;
use minitorch::fusion::Graph;
use minitorch_kernels::work::Term::{Load, Number, Step};
use minitorch_kernels::work::{Comparison, MapOp, Program};

use super::{Function, random};

/// Returns the graph as text, and the program of one of its groups.
#[track_caller]
fn program(function: Function, inputs: &[&Tensor], group: &[usize]) -> (String, Program) {
    let mut graph = Graph::capture(function, inputs).unwrap();
    graph.lower();
    let shown = format!("nodes {group:?} of the graph\n{graph}");
    let program = case!("{shown}").ok(graph.program(group, &graph.boundary(group)));
    (shown, program)
}

#[test]
fn has_a_load_a_step_and_a_store_for_each() {
    let function: Function = |x| {
        let total = x[0].mm(&x[0].t()?)?;
        let y = x[1].mul(&x[0])?;
        Ok(vec![total, y.gt(0.5)?, y])
    };
    let inputs = [&random(1, &[3, 5]), &random(2, &[5])];
    let (shown, program) = program(function, &inputs, &[2, 3]);
    case!("the sizes for {shown}").equal(vec![5, 3], program.sizes);

    let loads = program.loads.into_iter().map(|it| (it.dtype, it.strides));
    case!("the loads for {shown}")
        .advice("In the loops, the strides of the loads come after those of the stores.")
        .equal(
            vec![(F32, Some(vec![1, 0])), (F32, Some(vec![1, 5]))],
            loads.collect(),
        );

    let steps = program
        .steps
        .into_iter()
        .map(|it| (it.op, it.terms, it.compute, it.dtype));
    let expected = vec![
        (MapOp::Mul, vec![Load(0), Load(1)], F32, F32),
        (
            MapOp::Compare(Comparison::Gt),
            vec![Step(0), Number(0.5.into())],
            F32,
            Bool,
        ),
    ];
    case!("the steps for {shown}")
        .advice("A term counts loads or steps, not values. A step's dtype is its result's.")
        .equal(expected, steps.collect());

    let stores = program.stores.into_iter().map(|it| (it.step, it.strides));
    case!("the stores for {shown}").equal(vec![(0, vec![1, 5]), (1, vec![1, 5])], stores.collect());
}

#[test]
fn a_number_has_no_strides_and_may_add_a_step() {
    let half = random(1, &[7]).to_dtype(BF16).unwrap();
    let function: Function = |x| Ok(vec![x[0].maximum(&x[1])?.neg()?]);
    let (shown, program) = program(function, &[&half, &random(2, &[])], &[0, 1]);
    let loads = program.loads.into_iter().map(|it| (it.dtype, it.strides));
    case!("the loads for {shown}")
        .advice("A 0-d tensor on the CPU is passed as a number. Ask `is_number`.")
        .equal(vec![(BF16, Some(vec![1])), (F32, None)], loads.collect());

    let case = case!("the terms of each step, and the stored step, for {shown}")
        .advice("`argument` adds a step that rounds %1. Use the term that `step` returns.");
    let terms = program.steps.into_iter().map(|it| it.terms);
    case.equal(
        vec![vec![Load(1)], vec![Load(0), Step(0)], vec![Step(1)]],
        terms.collect(),
    );
    case.equal(vec![2], program.stores.iter().map(|it| it.step).collect());
}
