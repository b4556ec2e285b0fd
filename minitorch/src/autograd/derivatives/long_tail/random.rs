//! The derivatives of random operators. As in PyTorch, most pass back 0.

use crate::Tensor;
use crate::autograd::derivatives::common::flat;
use crate::autograd::derivatives::derive::derive;
use crate::ops::{Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive(ops, aten::exponential_, |node, (x, _)| {
        node.input(x, [], flat)
    });
    derive(ops, aten::cauchy_, |node, (x, ..)| node.input(x, [], flat));
    derive(ops, aten::log_normal_, |node, (x, ..)| {
        node.input(x, [], flat)
    });
    derive(ops, aten::geometric_, |node, (x, _)| {
        node.input(x, [], flat)
    });
    derive(ops, aten::random_, |node, x| node.input(x, [], flat));
    derive(ops, aten::random_between_, |node, (x, ..)| {
        node.input(x, [], flat)
    });
    derive(ops, aten::poisson, |node, x| node.input(x, [], flat));
    derive(ops, aten::bernoulli, |node, x| node.input(x, [], flat));
    derive(ops, aten::bernoulli_like, |node, (x, _)| {
        node.input(x, [], flat)
    });
    derive(ops, aten::bernoulli_, |node, (x, _)| {
        node.input(x, [], flat)
    });
    derive(ops, aten::bernoulli_tensor_, |node, (x, p)| {
        node.input(x, [], flat);
        node.input(p, [], flat);
    });
    derive(ops, aten::normal_of_means, |node, (mean, _)| {
        node.input(mean, [], flat)
    });
    derive(ops, aten::normal_of_deviations, |node, (_, std)| {
        node.input(std, [], flat)
    });
    derive(ops, aten::normal_of_tensors, |node, (mean, std)| {
        node.input(mean, [], flat);
        node.input(std, [], flat);
    });

    derive(ops, aten::standard_gamma, |node, shape| {
        node.input(shape, [shape, &node.result()], |grad, [shape, x]| {
            grad * shape.standard_gamma_grad(x)
        });
    });
    // Each part is a beta number. What it gains, the others lose in proportion to their sizes.
    derive(ops, aten::sample_dirichlet, |node, shapes| {
        node.input(shapes, [shapes, &node.result()], |grad, [shapes, x]| {
            let total = shapes.sum_dims_options([-1]).keepdim(true).call()?;
            let mean_grad = (grad * x)?.sum_dims_options([-1]).keepdim(true).call()?;
            Tensor::dirichlet_grad(x, shapes, &total)? * (grad - mean_grad)
        });
    });
}
