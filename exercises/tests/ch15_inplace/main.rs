//! Chapter 15: gradients through views and writes, and gradients of gradients.

#[path = "../support/borrowed.rs"]
mod borrowed;
#[path = "../support/derivatives.rs"]
mod derivatives;
#[path = "../support/leaves.rs"]
mod leaves;

mod base;
mod canvas;
mod check;
mod double;
mod function;
mod gather;
mod hooks;
mod mark;
mod materialize;
mod rescue;
mod retain;
mod scatter;
mod second;
mod together;
mod version;
mod view;
mod write;

use std::sync::{Arc, Mutex};

use derivatives::{check_derivative, random_leaf};
use exercises::{case, random_f64};
use leaves::{grad_of, leaf};
use minitorch::autograd::*;
use minitorch::{DType, Result, Tensor};

type Program = fn(&[Tensor]) -> Result<Tensor>;

/// `x` is `[2, 3]` and `w` is `[3]`.
fn x_and_w() -> [Tensor; 2] {
    [
        leaf(&random_f64(1, 6), &[2, 3]),
        leaf(&random_f64(2, 3), &[3]),
    ]
}

fn zeros(sizes: &[usize]) -> Result<Tensor> {
    Tensor::zeros_with(sizes, DType::F64, None)
}

/// `a * b`, which claims `gradients` gradients.
struct Product {
    gradients: usize,
}

impl Function for Product {
    fn name(&self) -> &str {
        "ProductBackward"
    }

    fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)> {
        Ok((
            inputs[0].mul(inputs[1])?,
            vec![inputs[1].clone(), inputs[0].clone()],
        ))
    }

    fn backward(&self, gradient: &Tensor, saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        saved
            .iter()
            .take(self.gradients)
            .map(|other| gradient.mul(other).map(Some))
            .collect()
    }
}

fn indices(values: &[i64], sizes: &[usize]) -> Tensor {
    Tensor::from_slice(values, sizes).unwrap()
}
