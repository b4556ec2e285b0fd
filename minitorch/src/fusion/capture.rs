//! Tracing: a function runs on fake tensors, and one more key and fallback write its calls down.

use std::cell::RefCell;

use super::argument::{Argument, with_tensors};
use super::mode::Mode;
use super::tracer::{Tracer, graph_break};
use super::{Graph, Node, untraced};
use crate::dispatch::{Call, Dispatcher, Key, Outputs, including};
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
];

/// Every other random operator calls one of these.
const RANDOM: &[&str] = &[
    "aten::normal_",
    "aten::randint.low",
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
    let fakes = tracer.fakes.clone();
    let outer = TRACER.replace(Some(tracer));
    let _resume_outer = ScopeGuard::new(|| TRACER.set(outer));
    let finished = untraced::watch(|| {
        let outputs = fake_mode(|| including(Key::Capture, || function(&fakes)));
        drop(fakes);
        check_unbroken()?;
        let outputs = outputs?;
        with(|tracer| tracer.finish(&outputs))
    });
    let tracer = TRACER.take().expect("only this function takes it");
    let (graph, has_leaked) = tracer.into_graph();
    ensure!(
        !has_leaked,
        Runtime,
        "compile: the function kept a tensor from its traced run, which is fake and has no \
         elements.\nReturn the tensor, and store it outside the function."
    );
    Ok(finished.map(|()| graph))
}

pub(crate) fn register(dispatcher: &Dispatcher) {
    dispatcher
        .register_fallback(Key::Capture, capture_call)
        .expect("it is free");
}

fn capture_call(call: &Call) -> Result<Outputs> {
    let name = call.operator.schema().name();
    let is_outermost = TRACER.with_borrow_mut(|tracer| {
        let Some(tracer) = tracer else {
            return false;
        };
        tracer.has_drawn |= RANDOM.contains(&name);
        tracer.depth == 0
    });
    if !is_outermost {
        return call.redispatch();
    }
    let outputs = capture_outermost(call);
    if let Err(error) = &outputs {
        let name = call.operator.schema().short_name();
        with(|tracer| {
            _ = tracer
                .failure
                .get_or_insert(error.clone().in_operator(name))
        });
    }
    outputs
}

/// Serves a call that the function made itself.
fn capture_outermost(call: &Call) -> Result<Outputs> {
    check_unbroken()?;
    if call.tensors().any(Tensor::would_be_recorded) {
        let advice = "Call it inside `no_grad` if you need no gradients.";
        return Err(graph_break("uses a tensor that requires grad", advice));
    }
    if DECOMPOSED.contains(&call.operator.schema().name()) {
        return call.redispatch();
    }
    record(call)
}

/// Runs a call on fakes, and adds its node.
fn record(call: &Call) -> Result<Outputs> {
    let operator = dispatcher().find(call.operator.schema().name());
    let operator = operator.expect("only the library's dispatcher has this fallback");
    let keep = |&value| with(|tracer| Argument::new(value, |tensor| tracer.value_of(tensor)));
    let arguments = call.args.iter().map(keep).collect::<Result<_>>()?;
    let mut node = Node {
        has_effect: operator.schema().is_mutating(),
        operator,
        results: Vec::new(),
        arguments,
        mode: Mode::current(),
        formula: None,
    };
    with(|tracer| tracer.check_writes(&node))?;

    let fake = |value: usize| Ok(with(|tracer| tracer.fakes[value].clone()));
    let outputs = with_tensors(&node.arguments, fake, |args| {
        with(|tracer| {
            tracer.depth = 1;
            tracer.has_drawn = false;
        });
        let _leave = ScopeGuard::new(|| with(|tracer| tracer.depth = 0));
        call.operator.call(args)
    });
    // What the operator did by itself, it will do again when the graph runs.
    untraced::take();
    let outputs = outputs?;
    with(|tracer| {
        node.has_effect |= tracer.has_drawn || !node.is_builtin();
        for output in &outputs {
            node.results.push(tracer.add_value(output.clone()));
        }
        tracer.graph.nodes.push(node);
    });
    Ok(outputs)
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
