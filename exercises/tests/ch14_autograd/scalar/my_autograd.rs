//! Your scalar autograd. `interface.rs` says what it must do; the types and the structure are yours.

// exercise: autograd/scalar
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::interface::{Binary, Hook, Scalar, Unary};

/// Returns a new leaf, whose gradient is 0.
pub fn leaf(value: f64) -> impl Scalar {
    constant(value)
}

fn constant(value: f64) -> Value {
    Value::new(value, Origin::Leaf, Vec::new())
}

/// A handle to a node. A result owns its operands, so it keeps its whole graph alive.
#[derive(Clone)]
struct Value(Rc<Node>);

/// One number, and how it was computed.
struct Node {
    value: f64,
    origin: Origin,
    operands: Vec<Value>,
    /// Used by a leaf alone. The gradients of results live only as long as one backward pass.
    grad: Cell<f64>,
    hooks: RefCell<Vec<Hook>>,
}

#[derive(Clone, Copy)]
enum Origin {
    Leaf,
    Unary(Unary),
    Binary(Binary),
}

/// A node's address, which tells it from every other node that is alive.
type NodeId = *const Node;

impl Drop for Node {
    /// The default would drop each operand from inside its result's `drop`, and overflow the stack.
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.operands);
        while let Some(operand) = pending.pop() {
            if let Some(mut unshared) = Rc::into_inner(operand.0) {
                pending.append(&mut unshared.operands);
            }
        }
    }
}

impl Value {
    fn new(value: f64, origin: Origin, operands: Vec<Value>) -> Self {
        Self(Rc::new(Node {
            value,
            origin,
            operands,
            grad: Cell::new(0.0),
            hooks: RefCell::default(),
        }))
    }

    fn id(&self) -> NodeId {
        Rc::as_ptr(&self.0)
    }

    fn times(&self, other: &Value) -> Value {
        self.binary(Binary::Mul, other)
    }

    fn over(&self, other: &Value) -> Value {
        self.binary(Binary::Div, other)
    }

    /// Returns each operand, with the derivative of this number with respect to it.
    ///
    /// The derivatives are computed with recorded operations, so they have derivatives too.
    fn edges(&self) -> impl Iterator<Item = (&Value, Value)> {
        let operands = &self.0.operands;
        let derivatives = match self.0.origin {
            Origin::Leaf => Vec::new(),
            Origin::Unary(op) => vec![unary_derivative(op, &operands[0], self)],
            Origin::Binary(op) => binary_derivatives(op, &operands[0], &operands[1]).into(),
        };
        operands.iter().zip(derivatives)
    }
}

impl Scalar for Value {
    fn value(&self) -> f64 {
        self.0.value
    }

    fn unary(&self, op: Unary) -> Self {
        let value = unary_value(op, self.value());
        Self::new(value, Origin::Unary(op), vec![self.clone()])
    }

    fn binary(&self, op: Binary, right: &Self) -> Self {
        let value = binary_value(op, self.value(), right.value());
        Self::new(value, Origin::Binary(op), vec![self.clone(), right.clone()])
    }

    fn detach(&self) -> Self {
        constant(self.value())
    }

    fn backward(&self) {
        let mut gradients = HashMap::from([(self.id(), 1.0)]);
        for number in topological_order([self]).into_iter().rev() {
            let mut gradient = gradients[&number.id()];
            for hook in number.0.hooks.borrow().iter() {
                gradient = hook(gradient);
            }
            if let Origin::Leaf = number.0.origin {
                number.0.grad.set(number.grad() + gradient);
            }
            for (operand, derivative) in number.edges() {
                let total = gradients.entry(operand.id()).or_insert(0.0);
                *total += gradient * derivative.value();
            }
        }
    }

    fn grad(&self) -> f64 {
        self.0.grad.get()
    }

    fn zero_grad(&self) {
        self.0.grad.set(0.0);
    }

    fn register_hook(&self, hook: Hook) {
        self.0.hooks.borrow_mut().push(hook);
    }

    fn derivatives(&self, inputs: &[Self]) -> Vec<Self> {
        let mut gradients = HashMap::from([(self.id(), constant(1.0))]);
        for number in topological_order([self]).into_iter().rev() {
            let gradient = gradients[&number.id()].clone();
            for (operand, derivative) in number.edges() {
                let mut total = gradient.times(&derivative);
                if let Some(earlier) = gradients.get(&operand.id()) {
                    total = total.binary(Binary::Add, earlier);
                }
                gradients.insert(operand.id(), total);
            }
        }
        let gradient_of = |input: &Self| match gradients.get(&input.id()) {
            Some(gradient) => gradient.clone(),
            None => constant(0.0),
        };
        inputs.iter().map(gradient_of).collect()
    }

    fn tangents(outputs: &[Self], speeds: &[(Self, f64)]) -> Vec<f64> {
        // Only the numbers that move have an entry.
        let mut tangents = HashMap::new();
        for (leaf, speed) in speeds {
            tangents.insert(leaf.id(), *speed);
        }
        for number in topological_order(outputs) {
            for (operand, derivative) in number.edges() {
                if let Some(&tangent) = tangents.get(&operand.id()) {
                    *tangents.entry(number.id()).or_insert(0.0) += derivative.value() * tangent;
                }
            }
        }
        let tangent_of = |output: &Self| tangents.get(&output.id()).copied().unwrap_or(0.0);
        outputs.iter().map(tangent_of).collect()
    }
}

/// One step of a depth-first search that keeps its own stack.
enum Visit<'a> {
    /// The number's operands have yet to be searched.
    Enter(&'a Value),
    /// All of them have been.
    Leave(&'a Value),
}

/// Returns `roots` and the numbers that they depend on, each after all its operands.
fn topological_order<'a>(roots: impl IntoIterator<Item = &'a Value>) -> Vec<&'a Value> {
    let mut order = Vec::new();
    let mut entered = HashSet::new();
    let mut stack: Vec<_> = roots.into_iter().map(Visit::Enter).collect();
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Enter(number) => {
                if !entered.insert(number.id()) {
                    continue;
                }
                stack.push(Visit::Leave(number));
                for operand in &number.0.operands {
                    stack.push(Visit::Enter(operand));
                }
            }
            Visit::Leave(number) => order.push(number),
        }
    }
    order
}

fn unary_value(op: Unary, x: f64) -> f64 {
    match op {
        Unary::Neg => -x,
        Unary::Exp => x.exp(),
        Unary::Log => x.ln(),
        Unary::Tanh => x.tanh(),
        Unary::Relu => x.max(0.0),
        Unary::Pow(n) => x.powi(n),
    }
}

/// Returns the derivative of `op` at `x`, where its result is `y`.
fn unary_derivative(op: Unary, x: &Value, y: &Value) -> Value {
    match op {
        Unary::Neg => constant(-1.0),
        Unary::Exp => y.clone(),
        Unary::Log => constant(1.0).over(x),
        Unary::Tanh => constant(1.0).binary(Binary::Sub, &y.times(y)),
        Unary::Relu if x.value() > 0.0 => constant(1.0),
        Unary::Relu => constant(0.0),
        // The general rule would give `0 * infinity` at 0.
        Unary::Pow(0) => constant(0.0),
        Unary::Pow(n) => constant(n.into()).times(&x.unary(Unary::Pow(n - 1))),
    }
}

fn binary_value(op: Binary, a: f64, b: f64) -> f64 {
    match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        Binary::Max => a.max(b),
    }
}

/// Returns the derivatives of `op` with respect to `a` and to `b`.
fn binary_derivatives(op: Binary, a: &Value, b: &Value) -> [Value; 2] {
    match op {
        Binary::Add => [1.0, 1.0].map(constant),
        Binary::Sub => [1.0, -1.0].map(constant),
        Binary::Mul => [b.clone(), a.clone()],
        Binary::Div => [constant(1.0).over(b), a.over(b).over(b).unary(Unary::Neg)],
        Binary::Max if a.value() == b.value() => [0.5, 0.5].map(constant),
        Binary::Max if a.value() > b.value() => [1.0, 0.0].map(constant),
        Binary::Max => [0.0, 1.0].map(constant),
    }
}
// end exercise
