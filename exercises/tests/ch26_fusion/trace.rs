//! These functions call no operator, so they need no `record`.

use std::cell::Cell;
use std::panic::catch_unwind;

use exercises::case;
use minitorch::dispatch::{Key, local_keys};
use minitorch::fusion::Graph;
use minitorch::storage::is_fake_mode;
use minitorch::{Tensor, bail};

use super::{random, traced};

#[test]
fn runs_the_function_once_on_fakes() {
    let runs = Cell::new(0);
    let case = case!("a function that returns its second input");
    let is_capturing = || local_keys().included.contains(Key::Capture);
    let function = |x: &[Tensor]| {
        runs.set(runs.get() + 1);
        case.require(x.iter().all(Tensor::is_fake), "fake inputs", "real ones");
        case.require(is_capturing(), "`Key::Capture` to be included", "it is not");
        case.require(is_fake_mode(), "to run inside `fake_mode`", "it does not");
        Ok(vec![x[1].clone()])
    };
    let graph = case.ok(Graph::capture(
        function,
        &[&random(1, &[2]), &random(2, &[3])],
    ));
    case.require(runs.get() == 1, "one run of the function", runs.get());
    case.require(
        !is_capturing(),
        "no `Key::Capture` afterwards",
        "it is included",
    );
    case.advice("`finish` records the outputs.")
        .equal(vec![1], graph.outputs);
}

#[test]
fn returns_the_error_of_the_function() {
    let graph = Graph::capture(|_| bail!(Value, "no good"), &[]);
    case!("a function that fails").refused(graph, &["no good"]);
}

#[test]
fn an_outer_trace_goes_on_after_an_inner_one() {
    let case = case!("a trace inside another").advice("Put back what `TRACER` held before.");
    let graph = traced(|x| {
        Graph::capture(|_| Ok(vec![]), &[])?;
        Ok(vec![x[2].clone()])
    });
    case.equal(vec![2], graph.outputs);
}

#[test]
fn an_outer_trace_goes_on_after_a_panic() {
    let case = case!("a trace inside another, whose function panics")
        .advice("A `ScopeGuard` restores `TRACER` during a panic too.");
    let function = |x: &[Tensor]| {
        let unwind = |_: &[Tensor]| std::panic::resume_unwind(Box::new(()));
        assert!(catch_unwind(|| Graph::capture(unwind, &[]).is_ok()).is_err());
        Ok(vec![x[0].clone()])
    };
    let graph = case.ok(Graph::capture(function, &[&random(1, &[2])]));
    case.equal(vec![0], graph.outputs);
}
