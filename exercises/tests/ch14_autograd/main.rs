//! Chapter 14: the computation graph, the engine that runs it, and the derivatives.

#[path = "../support/derivatives.rs"]
mod derivatives;
#[path = "../support/leaves.rs"]
mod leaves;

// The project.
mod scalar;

// Recording.
mod apply;
mod build;
mod history;
mod input;
mod node;
mod record;
mod save;

// The engine.
mod accumulate;
mod buffer;
mod dependencies;
mod engine;
mod prune;
mod send;
mod unbroadcast;

// Derivatives.
mod amax;
mod cat;
mod gradcheck;
mod maximum;
mod mm;
mod part;
mod permute;
mod pieces;
mod quotient;
mod selection;
mod softmax;
mod sum;
mod unary;

mod together;

use std::sync::{Arc, Mutex};

use derivatives::{check_derivative, random_leaf};
use exercises::{case, random_f64};
use leaves::{grad_of, leaf};
use minitorch::autograd::*;
use minitorch::dispatch::Key;
use minitorch::library::Overload;
use minitorch::{DType, Result, Tensor};

type Program = fn(&[Tensor]) -> Result<Tensor>;

/// Returns a `float64` number that requires no grad.
fn number(value: f64) -> Tensor {
    Tensor::from_slice(&[value], &[]).unwrap()
}

/// Returns the value of each gradient of one element.
fn numbers(gradients: &[Option<Tensor>]) -> Vec<Option<f64>> {
    let value = |gradient: &Tensor| gradient.item().unwrap();
    gradients.iter().map(|it| it.as_ref().map(value)).collect()
}

fn edge_to(leaf: &Tensor) -> Edge {
    leaf.gradient_node().expect("the tensor requires grad")
}

/// Doubles `x` forty times, so that 2^40 paths lead through 40 nodes.
fn doubled(x: &Tensor) -> Result<Tensor> {
    (0..40).try_fold(x.clone(), |y, _| y.add(&y))
}

/// Calls `walk` with a leaf and the end of a chain of 10,000 nodes, on a stack too small to recurse.
fn on_a_long_chain<T: Send + 'static>(walk: fn(&Tensor, &Tensor) -> Result<T>) -> Result<T> {
    println!("If the stack overflows here, your code recurses. Keep the pending nodes in a `Vec`.");
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    let thread = thread.spawn(move || {
        let x = leaf(&[0.0], &[]);
        let end = (0..10_000).try_fold(x.clone(), |y, _| y.neg())?;
        walk(&x, &end)
    });
    let outcome = thread.expect("a thread can be started").join();
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Defines an operator that returns `x > 0`, `2 * x` and `3 * x`.
fn define_multiples(name: &str) -> Result<Overload> {
    let schema = format!("ch14::{name}(Tensor x) -> (Tensor, Tensor, Tensor)");
    let multiples = Overload::define(&schema)?;
    multiples.register(Key::Cpu, |call| {
        let x: &Tensor = call.arg(0)?;
        Ok([x.gt(0)?, x.mul(2)?, x.mul(3)?].into_iter().collect())
    })?;
    Ok(multiples)
}

/// Gives an operator from [`define_multiples`] its derivative.
fn derive_multiples(multiples: &Overload) -> Result<()> {
    register_derivative(multiples.operator(), |node, call| {
        node.inputs([Some(call.arg(0)?)], |grads, _, _| {
            let mut total = number(0.0);
            for (grad, factor) in grads[1..].iter().zip([2, 3]) {
                if let Some(grad) = grad {
                    total = (total + grad * factor)?;
                }
            }
            Ok([Some(total)])
        });
        Ok(())
    })
}

/// Checks that the backward pass from `result` does not use the elements of `unneeded`.
fn check_not_saved(case: exercises::Case, result: &Tensor, unneeded: &Tensor) {
    let node = result.grad_fn().expect("the call was recorded");
    let weights = random_f64(3, result.numel());
    let start = [Some(case.ok(Tensor::from_slice(&weights, result.sizes())))];
    let gradients = || -> Vec<Vec<f64>> {
        let gradients = case.ok(no_grad(|| node.call(&start)));
        gradients
            .iter()
            .flatten()
            .map(|it| case.ok(it.to_vec()))
            .collect()
    };
    let before = gradients();
    case.ok(no_grad(|| unneeded.fill_(7)));
    case.equal(before, gradients());
}
