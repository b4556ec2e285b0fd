//! Tracing: a function runs on fake tensors, and one more key and fallback write its calls down.

use std::cell::RefCell;
use std::sync::Arc;

use super::argument::with_tensors;
use super::tracer::{Tracer, graph_break};
use super::{Graph, untraced};
use crate::dispatch::{Call, Dispatcher, Key, Operator, Outputs, Value, including};
use crate::{Result, ScopeGuard, Tensor, dispatcher, ensure, fake_mode};

/// A function from tensors to tensors.
pub(super) type Function<'a> = dyn Fn(&[Tensor]) -> Result<Vec<Tensor>> + 'a;

/// The composed operators whose parts are worth fusing. The graph gets those parts instead. Any
/// other stays whole, since it may check elements in a way that fake tensors would skip.
const DECOMPOSED: &[&str] = &[
    "aten::clone",
    "aten::contiguous",
    "aten::dropout",
    "aten::full",
    "aten::full_like",
    "aten::isnan",
    "aten::mse_loss",
    "aten::ones",
    "aten::ones_like",
    "aten::to.device",
    "aten::to.dtype",
    "aten::zeros",
    "aten::zeros_like",
    // These write to their running statistics, and only their parts' schemas show it.
    "aten::batch_norm",
    "aten::instance_norm",
    "aten::native_batch_norm",
];

/// Every other random operator calls one of these.
const RANDOM: &[&str] = &[
    "aten::_sample_dirichlet",
    "aten::_standard_gamma",
    "aten::binomial",
    "aten::normal_",
    "aten::poisson",
    "aten::randint.low",
    "aten::random_",
    "aten::random_.from",
    "aten::randperm",
    "aten::uniform_",
];

thread_local! {
    static TRACER: RefCell<Option<Tracer>> = const { RefCell::new(None) };
}

impl Graph {
    /// Runs `function` on fakes of `inputs`, and returns what it did. Nothing is computed.
    ///
    /// It fails if the function does, or if it does what no graph can repeat.
    pub fn capture(
        function: impl Fn(&[Tensor]) -> Result<Vec<Tensor>>,
        inputs: &[&Tensor],
    ) -> Result<Graph> {
        trace(&function, inputs)?
    }
}

/// The inner error is a reason to run the function uncompiled. After the outer one, that would be
/// wrong too.
pub(super) fn trace(function: &Function, inputs: &[&Tensor]) -> Result<Result<Graph>> {
    let tracer = Tracer::new(inputs)?;
    let (tracer, finished) = untraced::watch(|| run_traced(tracer, function));
    let (graph, has_leaked) = tracer.into_graph();
    ensure!(
        !has_leaked,
        Runtime,
        "compile: the function kept a tensor from its traced run, which is fake and has no \
         elements.\nReturn the tensor, and store it outside the function."
    );
    Ok(finished.map(|()| graph))
}

/// Calls `function` once, on clones of `tracer.fakes`, which so far are the inputs. Returns the
/// tracer, and what `finish` says about the function's result.
///
/// The function runs inside [`fake_mode`], with [`Key::Capture`] [included](including). The tracer
/// is in `TRACER` while the function and `finish` run. One trace may begin inside another, so
/// afterwards `TRACER` holds what it held before, even if the function panics.
fn run_traced(tracer: Tracer, function: &Function) -> (Tracer, Result<()>) {
    // exercise: fusion/trace
    let fakes = tracer.fakes.clone();
    let outer = TRACER.replace(Some(tracer));
    let _resume_outer = ScopeGuard::new(|| TRACER.set(outer));
    let outputs = fake_mode(|| including(Key::Capture, || function(&fakes)));
    let finished = finish(outputs);
    let tracer = TRACER.take().expect("only this function takes it");
    (tracer, finished)
    // end exercise
}

/// Gives the function's result to the tracer in `TRACER`. The error is a graph break, or the
/// function's own.
fn finish(outputs: Result<Vec<Tensor>>) -> Result<()> {
    check_unbroken()?;
    let outputs = outputs?;
    with(|tracer| tracer.finish(&outputs))
}

pub(crate) fn register(dispatcher: &Dispatcher) {
    dispatcher
        .register_fallback(Key::Capture, capture_call)
        .expect("it is free");
}

/// The fallback for [`Key::Capture`]. It notes random draws and failures, and `record` does the rest.
fn capture_call(call: &Call) -> Result<Outputs> {
    if TRACER.with_borrow(Option::is_none) {
        return call.redispatch();
    }
    let schema = call.operator.schema();
    with(|tracer| tracer.has_drawn |= RANDOM.contains(&schema.name()));
    let outputs = record(call);
    with(|tracer| {
        if let Err(error) = &outputs
            && tracer.depth == 0
            && tracer.failure.is_none()
        {
            tracer.failure = Some(error.clone().in_operator(schema.short_name()));
        }
    });
    outputs
}

/// Serves one call during a trace, and returns its fake outputs. Reach the tracer through [`with`].
///
/// 1. If the tracer's `depth` is above 0, another operator made the call. It is only redispatched.
/// 2. Any other call must pass `check_traceable`.
/// 3. A call whose full name is in `DECOMPOSED` is redispatched too, so that its parts are recorded.
/// 4. For the rest, make a [node](Tracer::new_node) for `operator_of(call)`, run the call, and
///    [add the node](Tracer::add_node).
///
/// To run the call, use [`with_tensors`] on the node's arguments, with the tracer's fake for each
/// value, and pass the arguments that it makes to `call_again`. That comes back to this function, so
/// `depth` must be 1 meanwhile, and 0 afterwards however the call ends. Clear `has_drawn` first.
fn record(call: &Call) -> Result<Outputs> {
    // exercise: fusion/record
    if with(|tracer| tracer.depth > 0) {
        return call.redispatch();
    }
    check_traceable(call)?;
    if DECOMPOSED.contains(&call.operator.schema().name()) {
        return call.redispatch();
    }
    let node = with(|tracer| tracer.new_node(operator_of(call), call.args))?;
    let fake = |value: usize| Ok(with(|tracer| tracer.fakes[value].clone()));
    let outputs = with_tensors(&node.arguments, fake, |args| {
        with(|tracer| {
            tracer.depth = 1;
            tracer.has_drawn = false;
        });
        let _leave = ScopeGuard::new(|| with(|tracer| tracer.depth = 0));
        call_again(call, args)
    })?;
    with(|tracer| tracer.add_node(node, &outputs));
    Ok(outputs)
    // end exercise
}

/// Returns a handle to the call's operator that a node can keep.
fn operator_of(call: &Call) -> Arc<Operator> {
    let operator = dispatcher().find(call.operator.schema().name());
    operator.expect("only the library's dispatcher has this fallback")
}

/// Calls the same operator with other arguments, from the highest key.
fn call_again(call: &Call, args: &[Value]) -> Result<Outputs> {
    let outputs = call.operator.call(args);
    // What the operator did by itself, it will do again when the graph runs.
    untraced::take();
    outputs
}

/// Fails after a graph break, and for a call that autograd would record.
fn check_traceable(call: &Call) -> Result<()> {
    check_unbroken()?;
    if call.tensors().any(Tensor::would_be_recorded) {
        let advice = "Call it inside `no_grad` if you need no gradients.";
        return Err(graph_break("uses a tensor that requires grad", advice));
    }
    Ok(())
}

fn check_unbroken() -> Result<()> {
    with(|tracer| {
        if let Some(what_it_does) = untraced::take() {
            let advice = "Do that outside the function. To choose by value, use `where`.";
            let reason = graph_break(what_it_does, advice);
            tracer.failure.get_or_insert(reason);
        }
        tracer.failure.clone().map_or(Ok(()), Err)
    })
}

/// Lends this thread's tracer. No operator may be called meanwhile.
fn with<T>(body: impl FnOnce(&mut Tracer) -> T) -> T {
    TRACER.with_borrow_mut(|tracer| body(tracer.as_mut().expect("a trace is under way")))
}
