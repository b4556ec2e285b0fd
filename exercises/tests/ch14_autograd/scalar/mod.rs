//! The project: an autograd for single numbers. The tests are named in the order to work in.

mod interface;
mod my_autograd;
mod stretch;

use exercises::case;
use interface::Binary::{Add, Div, Max, Mul, Sub};
use interface::Unary::{Exp, Log, Neg, Pow, Relu, Tanh};
use interface::{Binary, Scalar, Unary};
use my_autograd::leaf;

type OfOne = fn(f64) -> f64;

/// Each operation, with the same function on plain numbers.
const UNARY: [(Unary, OfOne); 7] = [
    (Neg, |x| -x),
    (Exp, f64::exp),
    (Log, f64::ln),
    (Tanh, f64::tanh),
    (Relu, |x| x.max(0.0)),
    (Pow(3), |x| x * x * x),
    (Pow(-2), |x| 1.0 / (x * x)),
];

type OfTwo = fn(f64, f64) -> f64;

const BINARY: [(Binary, OfTwo); 5] = [
    (Add, |a, b| a + b),
    (Sub, |a, b| a - b),
    (Mul, |a, b| a * b),
    (Div, |a, b| a / b),
    (Max, f64::max),
];

fn central_difference(f: impl Fn(f64) -> f64, x: f64) -> f64 {
    (f(x + 1e-6) - f(x - 1e-6)) / 2e-6
}

#[test]
fn step_1_computes_values() {
    let x = leaf(0.7);
    case!("a new leaf's value and gradient").equal((0.7, 0.0), (x.value(), x.grad()));
    for (op, f) in UNARY {
        case!("{op:?} of 0.7").close(&[f(0.7)], &[x.unary(op).value()], 1e-12);
    }
    case!("Relu of -2").equal(0.0, leaf(-2.0).unary(Relu).value());
    for (op, f) in BINARY {
        let result = x.binary(op, &leaf(1.9));
        case!("{op:?} of 0.7 and 1.9").close(&[f(0.7, 1.9)], &[result.value()], 1e-12);
    }
}

#[test]
fn step_2_differentiates_each_operation() {
    for (op, f) in UNARY {
        let x = leaf(0.7);
        x.unary(op).backward();
        let expected = central_difference(f, 0.7);
        case!("the derivative of {op:?} at 0.7").close(&[expected], &[x.grad()], 1e-7);
    }
    for (op, f) in BINARY {
        for (a, b) in [(0.7, 1.9), (0.4, -1.3)] {
            let leaves = [a, b].map(leaf);
            leaves[0].binary(op, &leaves[1]).backward();
            let by_a = central_difference(|a| f(a, b), a);
            let by_b = central_difference(|b| f(a, b), b);
            let got = leaves.map(|leaf| leaf.grad());
            case!("the derivatives of {op:?} at ({a}, {b})").close(&[by_a, by_b], &got, 1e-7);
        }
    }
}

#[test]
fn step_3_follows_the_rules_at_kinks() {
    for (op, at) in [(Relu, -2.0), (Relu, 0.0), (Pow(0), 0.0)] {
        let x = leaf(at);
        x.unary(op).backward();
        case!("the derivative of {op:?} at {at}").equal(0.0, x.grad());
    }
    let leaves = [2.0, 2.0].map(leaf);
    leaves[0].binary(Max, &leaves[1]).backward();
    case!("the derivatives of Max at (2, 2)").equal([0.5, 0.5], leaves.map(|leaf| leaf.grad()));
}

#[test]
fn step_4_adds_up_the_uses_of_a_number() {
    let x = leaf(3.0);
    x.binary(Mul, &x.clone()).backward();
    case!("x * x at 3")
        .advice("A number that is used twice gets the sum of two gradients.")
        .equal(6.0, x.grad());

    for is_short_path_first in [true, false] {
        let x = leaf(3.0);
        let square = x.binary(Mul, &x);
        let _unrelated = square.unary(Exp);
        let cube = square.unary(Pow(3)).unary(Neg);
        let y = if is_short_path_first {
            square.binary(Add, &cube)
        } else {
            cube.binary(Add, &square)
        };
        y.backward();
        case!("s - s^3, where s = x * x at 3")
            .advice("Pass the gradient of s on once, after both of its uses have added to it.")
            .equal(6.0 - 6.0 * 3_f64.powi(5), x.grad());
    }
}

#[test]
fn step_5_accumulates_in_leaves_alone() {
    let x = leaf(3.0);
    let square = x.binary(Mul, &x);
    let y = square.unary(Neg);
    y.backward();
    y.backward();
    case!("two backward passes from -(x * x) at 3")
        .advice("A leaf keeps its gradient between passes, but a result must start again from 0.")
        .equal(-12.0, x.grad());

    x.clone().zero_grad();
    square.binary(Mul, &square.detach()).backward();
    case!("s * s.detach(), where s = x * x at 3, after `zero_grad`").equal(54.0, x.grad());

    x.backward();
    case!("a further backward pass from x itself").equal(55.0, x.grad());
}

#[test]
fn step_6_visits_each_number_once() {
    let x = leaf(1.0);
    let mut y = x.clone();
    for _ in 0..40 {
        y = y.binary(Add, &y);
    }
    y.backward();
    case!("y = y + y, forty times").equal(2_f64.powi(40), x.grad());
}

#[test]
fn step_7_needs_no_stack_for_a_deep_chain() {
    println!("If the stack overflows here, then `backward` or the dropping of a graph recurses.");
    let x = leaf(0.5);
    let mut y = x.clone();
    for _ in 0..100_000 {
        y = y.binary(Add, &x);
    }
    y.backward();
    case!("x added to itself 100,000 times").equal(100_001.0, x.grad());
}

#[test]
fn step_8_fits_a_curve_by_gradient_descent() {
    let mut weights = [1.0, 0.5];
    for _ in 0..500 {
        let [a, b] = weights.map(leaf);
        let mut loss = leaf(0.0);
        for x in [-1.0_f64, 0.3, 0.8, 2.0] {
            let target = leaf(2.0 * (0.9 * x).tanh());
            let prediction = a.binary(Mul, &b.binary(Mul, &leaf(x)).unary(Tanh));
            loss = loss.binary(Add, &prediction.binary(Sub, &target).unary(Pow(2)));
        }
        loss.backward();
        weights = [a, b].map(|weight| weight.value() - 0.1 * weight.grad());
    }
    case!("a and b, after fitting a * tanh(b * x) to 2 * tanh(0.9 * x)").close(
        &[2.0, 0.9],
        &weights,
        1e-3,
    );
}
