//! Your scalar autograd. `interface.rs` says what it must do; the types and the structure are yours.

// exercise: autograd/scalar
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::interface::{Binary, Scalar, Unary};

/// Returns a new leaf, whose gradient is 0.
pub fn leaf(value: f64) -> impl Scalar {
    Value::new(value, Vec::new())
}

/// A handle to a node. A result owns its operands, so it keeps its whole graph alive.
#[derive(Clone)]
struct Value(Rc<Node>);

/// One number, and how it was computed.
struct Node {
    value: f64,
    /// One for each operand. A leaf has none.
    edges: Vec<Edge>,
    /// Used by a leaf alone. The gradients of results live only as long as one backward pass.
    grad: Cell<f64>,
}

/// A link from a result to one of its operands.
struct Edge {
    operand: Rc<Node>,
    /// The derivative of the result with respect to this operand.
    ///
    /// It is one number, so the forward pass can compute it at once. A tensor library cannot afford
    /// that, and saves what it needs to apply the derivative later.
    derivative: f64,
}

/// A node's address, which tells it from every other node that is alive.
type NodeId = *const Node;

impl Node {
    fn id(&self) -> NodeId {
        self
    }

    fn is_leaf(&self) -> bool {
        self.edges.is_empty()
    }
}

impl Drop for Node {
    /// The default would drop each operand from inside its result's `drop`, and overflow the stack.
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.edges);
        while let Some(edge) = pending.pop() {
            if let Some(mut unshared) = Rc::into_inner(edge.operand) {
                pending.append(&mut unshared.edges);
            }
        }
    }
}

impl Value {
    fn new(value: f64, edges: Vec<Edge>) -> Self {
        Self(Rc::new(Node {
            value,
            edges,
            grad: Cell::new(0.0),
        }))
    }

    /// Returns an edge that leads to this number.
    fn edge(&self, derivative: f64) -> Edge {
        Edge {
            operand: Rc::clone(&self.0),
            derivative,
        }
    }
}

impl Scalar for Value {
    fn value(&self) -> f64 {
        self.0.value
    }

    fn unary(&self, op: Unary) -> Self {
        let x = self.value();
        let y = unary_value(op, x);
        let derivative = unary_derivative(op, x, y);
        Self::new(y, vec![self.edge(derivative)])
    }

    fn binary(&self, op: Binary, right: &Self) -> Self {
        let a = self.value();
        let b = right.value();
        let [by_left, by_right] = binary_derivatives(op, a, b);
        let edges = vec![self.edge(by_left), right.edge(by_right)];
        Self::new(binary_value(op, a, b), edges)
    }

    fn detach(&self) -> Self {
        Self::new(self.value(), Vec::new())
    }

    fn backward(&self) {
        let mut gradients = HashMap::from([(self.0.id(), 1.0)]);
        for node in topological_order(&self.0) {
            let gradient = gradients[&node.id()];
            if node.is_leaf() {
                node.grad.set(node.grad.get() + gradient);
            }
            for edge in &node.edges {
                let total = gradients.entry(edge.operand.id()).or_insert(0.0);
                *total += gradient * edge.derivative;
            }
        }
    }

    fn grad(&self) -> f64 {
        self.0.grad.get()
    }

    fn zero_grad(&self) {
        self.0.grad.set(0.0);
    }
}

/// One step of a depth-first search that keeps its own stack.
enum Visit<'a> {
    /// The node's operands have yet to be searched.
    Enter(&'a Node),
    /// All of them have been.
    Leave(&'a Node),
}

/// Returns the nodes that `root` depends on, each after all the results that use it.
///
/// A depth-first search leaves a node only after all its operands, which is the opposite order.
fn topological_order(root: &Node) -> Vec<&Node> {
    let mut order = Vec::new();
    let mut entered = HashSet::new();
    let mut stack = vec![Visit::Enter(root)];
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Enter(node) => {
                if !entered.insert(node.id()) {
                    continue;
                }
                stack.push(Visit::Leave(node));
                for edge in &node.edges {
                    stack.push(Visit::Enter(&edge.operand));
                }
            }
            Visit::Leave(node) => order.push(node),
        }
    }
    order.reverse();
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
fn unary_derivative(op: Unary, x: f64, y: f64) -> f64 {
    match op {
        Unary::Neg => -1.0,
        Unary::Exp => y,
        Unary::Log => 1.0 / x,
        Unary::Tanh => 1.0 - y * y,
        Unary::Relu if x > 0.0 => 1.0,
        Unary::Relu => 0.0,
        // The general rule would give `0 * infinity` at 0.
        Unary::Pow(0) => 0.0,
        Unary::Pow(n) => f64::from(n) * x.powi(n - 1),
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
fn binary_derivatives(op: Binary, a: f64, b: f64) -> [f64; 2] {
    match op {
        Binary::Add => [1.0, 1.0],
        Binary::Sub => [1.0, -1.0],
        Binary::Mul => [b, a],
        Binary::Div => [1.0 / b, -a / b / b],
        Binary::Max if a == b => [0.5, 0.5],
        Binary::Max if a > b => [1.0, 0.0],
        Binary::Max => [0.0, 1.0],
    }
}
// end exercise
