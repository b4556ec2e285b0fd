use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use exercises::case;
use minitorch::fusion::MAX_VARIANTS;
use minitorch::{Tensor, compile};

use super::random;

#[test]
fn traces_once_for_each_kind_of_input() {
    let traces = Cell::new(0);
    let compiled = compile(|x| {
        traces.set(traces.get() + 1);
        Ok(vec![x[0].exp()?])
    });
    let case = case!("inputs of 3, 5, 3 and 5 elements")
        .advice("Remember each plan, and try the guards of all of them before you trace.");
    let plans = [3, 5, 3, 5].map(|len| case.ok(compiled.plan(&[&random(1, &[len])])));
    case.require(traces.get() == 2, "2 traces", traces.get());
    let is_reused = Arc::ptr_eq(&plans[0], &plans[2]) && Arc::ptr_eq(&plans[1], &plans[3]);
    case.require(is_reused, "the same plan for the same size", "another");
    case.equal(&[5][..], plans[1].graph().values[0].layout.sizes());
}

#[test]
fn remembers_a_graph_break() {
    let traces = Cell::new(0);
    let compiled = compile(|x| {
        traces.set(traces.get() + usize::from(x[0].is_fake()));
        Ok(vec![x[0].mul(x[0].sum()?.item::<f32>()?)?])
    });
    let x = random(1, &[3]);
    let case = case!("two calls of a function that reads an element")
        .advice("A graph break is a variant too: remember it, and return it inside `Ok`.");
    case.ok(compiled.call(&[&x]));
    case.refused(compiled.plan(&[&x]), &["reads an element"]);
    case.require(traces.get() == 1, "1 trace", traces.get());
}

#[test]
fn a_full_list_still_serves_its_own_inputs() {
    let compiled = compile(|x| Ok(vec![x[0].exp()?]));
    let plan = |len: usize| compiled.plan(&[&random(1, &[len])]);
    for len in (1..=MAX_VARIANTS).chain([1]) {
        case!("{len} elements")
            .advice("Search the list before you ask whether it is full.")
            .ok(plan(len));
    }
    let case = case!("one more kind of input than `MAX_VARIANTS`");
    case.refused(plan(99), &["other kinds of input"]);
    case.ok(compiled.call(&[&random(1, &[99])]));
}

#[test]
fn guards_what_the_graph_captured() {
    let (x, w) = (random(1, &[3]), random(2, &[3]));
    let compiled = compile(|x| Ok(vec![x[0].mul(&w)?]));
    let case = case!("a captured tensor that begins to require grad")
        .advice("Give `Guards::new` the graph, when there is one.");
    case.ok(compiled.plan(&[&x]));
    w.requires_grad_(true).unwrap();
    case.refused(compiled.plan(&[&x]), &["requires grad"]);
}

#[test]
fn passes_on_the_outer_error() {
    let kept = RefCell::new(None);
    let compiled = compile(|x| Ok(vec![kept.borrow_mut().insert(x[0].exp()?).neg()?]));
    case!("a function that keeps a fake tensor")
        .advice("The outer error of `trace` is no variant. Return it with `?`.")
        .refused(compiled.call(&[&random(1, &[3])]), &["kept"]);
}

/// The wait has a limit only so that a lock that is held fails the test, and does not hang it.
#[test]
fn holds_no_lock_while_tracing() {
    let (begin, begun) = channel();
    let (end, ended) = channel();
    let ended = std::sync::Mutex::new(ended);
    let compiled = compile(|x: &[Tensor]| {
        begin.send(()).unwrap();
        let waited = ended.lock().unwrap().recv_timeout(Duration::from_secs(20));
        case!("another thread that reads the list during a trace")
            .advice("Drop the lock's guard before you call `trace`.")
            .ok(waited);
        Ok(x.to_vec())
    });
    std::thread::scope(|scope| {
        let compiled = &compiled;
        let begin = begin.clone();
        scope.spawn(move || {
            begun.recv().unwrap();
            end.send(format!("{compiled:?}")).unwrap();
        });
        let _wake = minitorch::ScopeGuard::new(|| _ = begin.send(()));
        compiled.plan(&[&random(1, &[3])]).unwrap();
    });
}
