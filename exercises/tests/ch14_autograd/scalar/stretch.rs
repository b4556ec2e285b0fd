//! The second part of the project: hooks, derivatives of derivatives, and forward mode.

use super::*;

fn derivative<S: Scalar>(y: &S, x: &S) -> S {
    y.derivatives(std::slice::from_ref(x)).remove(0)
}

fn values<S: Scalar>(numbers: &[S]) -> Vec<f64> {
    numbers.iter().map(S::value).collect()
}

/// Returns the second derivative of `f` at `at`, first by argument `i` and then by argument `j`.
fn second_difference(f: OfTwo, at: [f64; 2], i: usize, j: usize) -> f64 {
    let moved = |by_i: f64, by_j: f64| {
        let mut at = at;
        at[i] += by_i;
        at[j] += by_j;
        f(at[0], at[1])
    };
    let h = 1e-4;
    (moved(h, h) - moved(h, -h) - moved(-h, h) + moved(-h, -h)) / (4.0 * h * h)
}

#[test]
fn step_a_gives_a_hook_the_whole_gradient() {
    let x = leaf(3.0);
    let square = x.binary(Mul, &x);
    let y = square.binary(Mul, &square);
    square.register_hook(Box::new(|gradient| gradient.min(10.0)));
    square.register_hook(Box::new(|gradient| gradient - 3.0));
    x.register_hook(Box::new(|gradient| gradient + 0.5));
    let case =
        case!("s * s for s = x * x at 3, with hooks min(g, 10) and g - 3 on s, and g + 0.5 on x");
    for expected in [42.5, 85.0] {
        y.backward();
        case.equal(expected, x.grad());
    }
}

#[test]
fn step_b_returns_derivatives_as_numbers() {
    let x = leaf(3.0);
    let square = x.binary(Mul, &x);
    let y = square.binary(Add, &square.unary(Pow(2)));
    let inputs = [x.clone(), square, leaf(1.0), y.clone()];
    case!("y = s + s^2, where s = x * x at 3, by x, s, an unused leaf and y")
        .equal(vec![114.0, 19.0, 0.0, 1.0], values(&y.derivatives(&inputs)));
    case!("the gradient of x after `derivatives`").equal(0.0, x.grad());
}

#[test]
fn step_c_differentiates_each_operation_twice() {
    let advice = "Compute each local derivative with your own operations, so that it is recorded.";
    for (op, f) in UNARY {
        let x = leaf(0.7);
        derivative(&x.unary(op), &x).backward();
        let expected = (f(0.7 + 1e-4) - 2.0 * f(0.7) + f(0.7 - 1e-4)) / 1e-8;
        let case = case!("the second derivative of {op:?} at 0.7").advice(advice);
        case.close(&[expected], &[x.grad()], 1e-5);
    }
    for (op, f) in BINARY {
        let at = [0.7, 1.9];
        let leaves = at.map(leaf);
        let firsts = leaves[0].binary(op, &leaves[1]).derivatives(&leaves);
        for (i, first) in firsts.iter().enumerate() {
            let expected = [0, 1].map(|j| second_difference(f, at, i, j));
            let case = case!("row {i} of the Hessian of {op:?} at {at:?}").advice(advice);
            case.close(&expected, &values(&first.derivatives(&leaves)), 1e-5);
        }
    }
}

#[test]
fn step_d_differentiates_any_number_of_times() {
    let x = leaf(0.5);
    let mut y = x.binary(Mul, &x.unary(Exp));
    for order in 1..=5 {
        y = derivative(&y, &x);
        let expected = (0.5 + f64::from(order)) * 0.5_f64.exp();
        case!("derivative {order} of x * exp(x) at 0.5").close(&[expected], &[y.value()], 1e-12);
    }
}

#[test]
fn step_e_carries_tangents_forward() {
    let [a, b, still] = [3.0, 2.0, 5.0].map(leaf);
    let product = a.binary(Mul, &b);
    let sum = product.binary(Add, &product.binary(Mul, &still));
    let outputs = [sum, product, a.clone(), still];
    let got = Scalar::tangents(&outputs, &[(a.clone(), 0.5), (b, -4.0)]);
    case!("p + p * c, p = a * b, a and c, at a = 3, b = 2 and c = 5, with speeds 0.5, -4 and none")
        .advice("The tangent of a result has a term for each operand.")
        .equal(vec![-66.0, -11.0, 0.5, 0.0], got);
    case!("the gradient of a after `tangents`").equal(0.0, a.grad());
}

#[test]
fn step_f_multiplies_a_hessian_by_a_vector() {
    let [a, b] = [2.0, 3.0].map(leaf);
    let y = a.unary(Pow(3)).binary(Mul, &b);
    let gradient = y.derivatives(&[a.clone(), b.clone()]);
    let got = Scalar::tangents(&gradient, &[(a, 1.0), (b, -2.0)]);
    case!("the Hessian of a^3 * b at (2, 3), times (1, -2)").equal(vec![12.0, 12.0], got);
}

#[test]
fn step_g_needs_no_stack_and_one_pass() {
    println!("If this overflows the stack, a method recurses. If it hangs, it makes many passes.");
    let x = leaf(0.5);
    let mut y = x.clone();
    let mut sums = Vec::new();
    for _ in 0..100_000 {
        y = y.binary(Add, &x);
        sums.push(y.clone());
    }
    let case = case!("x added to itself 100,000 times");
    case.equal(100_001.0, derivative(&y, &x).value());
    let expected: Vec<f64> = (2..100_002).map(f64::from).collect();
    case.close(&expected, &Scalar::tangents(&sums, &[(x, 1.0)]), 0.0);
}
