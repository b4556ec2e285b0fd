use std::sync::Mutex;

use exercises::case;
use minitorch::dispatch::{Call, KeySet};
use minitorch::fusion::{Graph, Plan};
use minitorch::storage::Storage;
use minitorch::{Result, Tensor, dispatcher};

use super::{random, require_same};

/// Runs the function's plan on other elements than it was traced with.
#[track_caller]
fn check(function: impl Fn(&[Tensor]) -> Result<Vec<Tensor>>, advice: &str) {
    let inputs = |seed| [random(seed, &[3, 3]), random(seed + 1, &[3])];
    let plan = Plan::new(Graph::capture(&function, &inputs(1).each_ref()).unwrap()).unwrap();
    let case = case!("the plan\n{plan}").advice(advice);
    let got = case.ok(plan.call(&inputs(3).each_ref()));
    require_same(&case, &function(&inputs(3)).unwrap(), &got);
}

#[test]
fn runs_an_ordinary_call() {
    let advice = "An ordinary call returns all its node's results, wanted or not.";
    check(|x| Ok(vec![x[0].max_dim(0)?.1, x[1].clone()]), advice);
}

#[test]
fn runs_kernels_between_calls() {
    let function = |x: &[Tensor]| {
        let y = x[0].mul(&x[1])?.exp()?;
        let z = y.div(y.sum()?)?;
        Ok(vec![z.neg()?, z.clone(), z])
    };
    check(
        function,
        "A kernel returns its boundary's stores. One value may be returned twice.",
    );
}

#[test]
fn starts_with_the_captured_tensors() {
    let w = random(9, &[3]);
    let advice = "`graph.captured` says which value each captured tensor is.";
    check(|x| Ok(vec![x[0].exp()?.mul(&w)?]), advice);
}

/// `mine::source` keeps a handle to its result's storage, and `mine::probe` looks for any other.
#[test]
fn drops_a_tensor_after_its_last_use() {
    static MADE: Mutex<Option<Storage>> = Mutex::new(None);
    static WAS_ALIVE: Mutex<bool> = Mutex::new(false);
    let define = |schema: &str, action: fn(&Tensor)| {
        let operator = dispatcher().define(schema).unwrap();
        let kernel = move |call: &Call| {
            let result = call.arg::<&Tensor>(0)?.neg()?;
            action(&result);
            Ok([result].into_iter().collect())
        };
        operator.register(KeySet::BACKENDS, kernel).unwrap();
        operator
    };
    let source = define("mine::source(Tensor x) -> Tensor", |result| {
        *MADE.lock().unwrap() = Some(result.storage().clone());
    });
    let probe = define("mine::probe(Tensor x) -> Tensor", |_| {
        *WAS_ALIVE.lock().unwrap() = MADE.lock().unwrap().as_ref().unwrap().use_count() > 1;
    });
    let function = |x: &[Tensor]| {
        let y = source.call(&[(&x[0]).into()])?[0].exp()?;
        Ok(probe.call(&[(&y).into()])?.to_vec())
    };
    let x = random(1, &[3]);
    let plan = Plan::new(Graph::capture(function, &[&x]).unwrap()).unwrap();
    let case = case!("the plan\n{plan}").advice("Drop each stage's `last_uses` after the stage.");
    case.ok(plan.call(&[&x]));
    case.require(
        !*WAS_ALIVE.lock().unwrap(),
        "%1 to be freed before `probe` runs",
        "it is kept",
    );
}

#[test]
fn refuses_other_inputs() {
    let x = random(1, &[3, 3]);
    let plan = Plan::new(Graph::capture(|x| Ok(vec![x[0].exp()?]), &[&x]).unwrap()).unwrap();
    case!("a transpose").refused(plan.call(&[&x.t().unwrap()]), &["strides [1, 3]"]);
    case!("no input").refused(plan.call(&[]), &["float32[3, 3]"]);
}
