//! Chapter 17: layers, losses, optimisers, the data loader and the training loop.

#[path = "../support/cuda.rs"]
mod gpu;

mod adam;
mod adam_state;
mod batches;
mod clip;
mod cross_entropy;
mod dropout;
mod epoch;
mod evaluate;
mod init;
mod linear;
mod mse;
mod parameters;
mod replace;
mod sampler;
mod sequential;
mod sgd;
mod soft_targets;
mod state_dict;
mod step;
mod tied;
mod together;
mod train_step;
mod weight_decay;
mod zero_grad;

use std::sync::{Mutex, MutexGuard, PoisonError};

use exercises::{case, random_f64, recorded};
use minitorch::data::{Batch, DataLoader};
use minitorch::nn::{Linear, Module, ReLU, Sequential};
use minitorch::optim::{Adam, Optimizer, Rule, Sgd};
use minitorch::{DType, Device, Result, Tensor};

fn numbers(x: &Tensor) -> Vec<f64> {
    x.to_scalars()
        .unwrap()
        .into_iter()
        .map(|value| value.to())
        .collect()
}

fn leaf(values: &[f64], sizes: &[usize]) -> Result<Tensor> {
    Tensor::from_slice(values, sizes)?.requires_grad_(true)
}

fn grad(x: &Tensor) -> Vec<f64> {
    x.grad().as_ref().map(numbers).unwrap_or_default()
}

/// Seeds the one generator, and keeps other tests away from it until the result is dropped.
fn seeded(seed: u64) -> MutexGuard<'static, ()> {
    static GENERATOR: Mutex<()> = Mutex::new(());
    let turn = GENERATOR.lock().unwrap_or_else(PoisonError::into_inner);
    minitorch::manual_seed(seed);
    turn
}

/// Takes four steps down `sum(slopes * p * p)`, and compares each with PyTorch's recording `name`.
#[track_caller]
fn check_steps(case: impl Fn(usize) -> exercises::Case, name: &str, rule: impl Rule) -> Result<()> {
    let parameter = leaf(&[1.0, -2.0, 0.5], &[3])?;
    let slopes = Tensor::from_slice(&[0.5, 2.0, 1e-4], &[3])?;
    let mut optimizer = Optimizer::new(vec![parameter.clone()], 0.1, rule)?;
    for (pytorch, step) in recorded!("ch17").at(name).items().iter().zip(1..) {
        // Zeroing in place would wipe any state that shares the gradient's elements.
        parameter.grad().map(|grad| grad.fill_(0)).transpose()?;
        slopes.mul(&parameter)?.mul(&parameter)?.sum()?.backward()?;
        let before = grad(&parameter);
        case(step).ok(optimizer.step());
        case(step).close(&pytorch.numbers(), &numbers(&parameter), 1e-6);
        case(step)
            .advice("The step must leave `grad` alone.")
            .equal(before, grad(&parameter));
    }
    Ok(())
}

/// Returns the advice of the first mistake that would have produced `got`, or none.
fn diagnose(got: &[f64], mistakes: &[(Vec<f64>, &'static str)]) -> &'static str {
    for (result, advice) in mistakes {
        let mut pairs = result.iter().zip(got);
        if result.len() == got.len() && pairs.all(|(a, b)| (a - b).abs() < 1e-6) {
            return advice;
        }
    }
    ""
}

/// Multiplies by one parameter. Making it draws no random number.
struct Scale(Tensor);

impl Scale {
    fn new(factor: f64) -> Result<Self> {
        leaf(&[factor], &[1]).map(Self)
    }
}

impl Module for Scale {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input * &self.0
    }

    fn named_parameters(&self) -> Vec<(String, Tensor)> {
        vec![("factor".to_owned(), self.0.clone())]
    }

    fn parameters_mut(&mut self) -> Vec<&mut Tensor> {
        vec![&mut self.0]
    }
}

/// A chain of [`Scale`]s that have these parameters.
fn chain(parameters: &[&Tensor]) -> Sequential {
    let mut chain = Sequential::new();
    for &parameter in parameters {
        chain = chain.then(Scale(parameter.clone()));
    }
    chain
}

/// A leaf whose gradient is `gradient`.
fn with_grad(values: &[f64], gradient: &[f64]) -> Result<Tensor> {
    let parameter = leaf(values, &[values.len()])?;
    parameter.set_grad(&Tensor::from_slice(gradient, &[gradient.len()])?)?;
    Ok(parameter)
}

fn batch(inputs: &[f64], targets: &[f64]) -> Result<Batch> {
    Ok(Batch {
        inputs: Tensor::from_slice(inputs, &[inputs.len()])?,
        targets: Tensor::from_slice(targets, &[targets.len()])?,
    })
}
