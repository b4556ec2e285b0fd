//! What the scalar autograd of `my_autograd.rs` must offer. The tests use nothing else.

use std::convert::Infallible;

/// An operation on one number.
#[derive(Clone, Copy, Debug)]
pub enum Unary {
    Neg,
    Exp,
    /// The natural logarithm.
    Log,
    Tanh,
    /// `max(x, 0)`. Its derivative at 0 is taken to be 0.
    Relu,
    /// `x` to a whole power. `x^0` is 1 and has the derivative 0, even where `x` is 0.
    Pow(#[allow(dead_code, reason = "the project reads it")] i32),
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    /// The larger number. If the two are equal, each gets half of the gradient.
    Max,
}

/// A function that sees a gradient, and returns the gradient to use in its place.
pub type Hook = Box<dyn Fn(f64) -> f64>;

/// A handle to a number that remembers how it was computed.
///
/// A clone is another handle to the same number, with the same gradient. A result must still work
/// after every handle to its operands has been dropped.
///
/// A graph may have 2^40 paths, so no method may follow each path. It may also be 100,000
/// operations deep, so no method may recurse, and neither may dropping a handle.
pub trait Scalar: Clone {
    /// Returns the number.
    fn value(&self) -> f64;

    /// Applies `op` to this number.
    fn unary(&self, op: Unary) -> Self;

    /// Applies `op` with this number on the left. `right` may be the same number.
    fn binary(&self, op: Binary, right: &Self) -> Self;

    /// Returns a new leaf with the same value. No gradient passes from it to this number.
    fn detach(&self) -> Self;

    /// Adds, to the gradient of each leaf, the derivative of this number with respect to that leaf.
    ///
    /// It may be called again, on this number or on another that shares a part of its graph.
    fn backward(&self);

    /// Returns a leaf's gradient, which starts at 0. The tests never ask a result for its gradient.
    fn grad(&self) -> f64;

    /// Sets a leaf's gradient to 0.
    fn zero_grad(&self);

    /// Adds a hook to this number, which may be a leaf or a result.
    ///
    /// Each `backward` that reaches the number calls the hook once, with the number's whole gradient
    /// in that pass, and goes on with what the hook returns. Several hooks run in the order in which
    /// they were added. The methods below ignore hooks.
    fn register_hook(&self, hook: Hook);

    /// Returns the derivative of this number with respect to each of `inputs`, as numbers that can
    /// be differentiated in turn: PyTorch's `autograd.grad` with `create_graph=True`.
    ///
    /// An input may be a leaf or a result. If this number does not depend on it, its derivative is
    /// 0. No leaf's gradient changes. The derivatives of `Relu` and `Max` are constants.
    fn derivatives(&self, inputs: &[Self]) -> Vec<Self>;

    /// Returns how fast each of `outputs` changes when each leaf in `speeds` changes at its speed,
    /// and every other leaf stays still. No leaf is listed twice, and no leaf's gradient changes.
    ///
    /// There may be thousands of outputs that share a large graph, so make one pass for them all.
    fn tangents(outputs: &[Self], speeds: &[(Self, f64)]) -> Vec<f64>;
}

/// `Infallible` has no values. It stands in for your type until you have written one.
impl Scalar for Infallible {
    fn value(&self) -> f64 {
        match *self {}
    }

    fn unary(&self, _: Unary) -> Self {
        *self
    }

    fn binary(&self, _: Binary, _: &Self) -> Self {
        *self
    }

    fn detach(&self) -> Self {
        *self
    }

    fn backward(&self) {}

    fn grad(&self) -> f64 {
        match *self {}
    }

    fn zero_grad(&self) {}

    fn register_hook(&self, _: Hook) {}

    fn derivatives(&self, _: &[Self]) -> Vec<Self> {
        match *self {}
    }

    fn tangents(_: &[Self], _: &[(Self, f64)]) -> Vec<f64> {
        Vec::new()
    }
}
