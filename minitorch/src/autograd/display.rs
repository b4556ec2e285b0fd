//! Showing a computation graph, and the order in which the engine runs it.
//!
//! All three functions give a node the same number, so their outputs can be read side by side.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::node::{Edge, Node, NodeId};
use crate::{Result, ScopeGuard, Tensor};

/// How many levels a tree shows. Each level is indented further, so a long chain would be unreadable.
const MAX_DEPTH: usize = 40;
/// The most elements of a gradient that a trace prints.
const MAX_ELEMENTS: usize = 6;

thread_local! {
    /// The nodes that have run so far, while [`trace_backward`] is under way.
    static STEPS: RefCell<Option<Vec<Step>>> = const { RefCell::new(None) };
}

/// One run of a node.
struct Step {
    id: NodeId,
    name: String,
    gradients: String,
}

/// Returns the graph of `result` as an indented tree, with a line for each edge.
///
/// A node that several edges lead to has its own edges listed the first time only.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::autograd::graph_tree;
///
/// let x = Tensor::ones([3])?.requires_grad_(true)?;
/// let expected = "MulBackward0 #0 [3]\n  AccumulateGrad #1 [3]\n  AccumulateGrad #1 [3] (again)\n";
/// assert_eq!(graph_tree(&(&x * &x)?)?, expected);
/// # Ok::<(), minitorch::Error>(())
/// ```
pub fn graph_tree(result: &Tensor) -> Result<String> {
    let graph = NumberedGraph::of(result, "graph_tree")?;
    let mut text = String::new();
    let mut shown = HashSet::new();
    let mut pending = vec![(graph.root.clone(), 0)];
    while let Some((edge, depth)) = pending.pop() {
        let node = &edge.node;
        text += &"  ".repeat(depth);
        text += &graph.label(node.id(), node.name());
        if node.num_inputs() > 1 {
            text += &format!(" input {}", edge.input_nr);
        }
        text += &format!(" {:?}", &edge.input().metadata.sizes[..]);
        if depth == MAX_DEPTH && !node.next().is_empty() {
            text += " ...";
        } else if shown.insert(node.id()) {
            let edges: Vec<_> = node.next_edges().collect();
            pending.extend(edges.into_iter().rev().map(|next| (next, depth + 1)));
        } else {
            text += " (again)";
        }
        text += "\n";
    }
    Ok(text)
}

/// Returns the graph of `result` in Graphviz's DOT language. `dot -Tsvg` draws it.
pub fn graph_dot(result: &Tensor) -> Result<String> {
    let graph = NumberedGraph::of(result, "graph_dot")?;
    let mut text = "digraph {\n  node [shape=box]\n".to_owned();
    for (number, node) in graph.nodes.iter().enumerate() {
        let label = graph.label(node.id(), node.name());
        text += &format!("  {number} [label={label:?}]\n");
        for edge in node.next_edges() {
            text += &format!("  {number} -> {}", graph.numbers[&edge.node.id()]);
            if edge.node.num_inputs() > 1 {
                text += &format!(" [label=\"input {}\"]", edge.input_nr);
            }
            text += "\n";
        }
    }
    Ok(text + "}\n")
}

/// Calls `result.backward()`, and returns a line for each node that the engine ran, in order, with
/// the gradients that the node received.
pub fn trace_backward(result: &Tensor) -> Result<String> {
    let graph = NumberedGraph::of(result, "trace_backward")?;
    let outer = STEPS.replace(Some(Vec::new()));
    let _restore = ScopeGuard::new(|| STEPS.set(outer));
    result.backward()?;
    let mut text = String::new();
    for step in STEPS.take().unwrap_or_default() {
        let label = graph.label(step.id, &step.name);
        text += &format!("{label} receives {}\n", step.gradients);
    }
    Ok(text)
}

/// Notes that `node` is about to run, if a trace is under way.
pub(super) fn observe(node: &Node, gradients: &[Option<Tensor>]) {
    // The root of a pass has no inputs, and is no part of the result's graph.
    if STEPS.with_borrow(Option::is_none) || gradients.is_empty() {
        return;
    }
    let gradients: Vec<_> = gradients.iter().map(describe).collect();
    let step = Step {
        id: node.id(),
        name: node.name().to_owned(),
        gradients: gradients.join(", "),
    };
    STEPS.with_borrow_mut(|steps| steps.get_or_insert_default().push(step));
}

fn describe(gradient: &Option<Tensor>) -> String {
    match gradient {
        None => "None".to_owned(),
        Some(small) if small.dim() <= 1 && small.numel() <= MAX_ELEMENTS => small.to_string(),
        Some(large) => format!("a tensor of sizes {:?}", large.sizes()),
    }
}

/// The nodes of a graph, numbered in depth-first order.
struct NumberedGraph {
    root: Edge,
    nodes: Vec<Arc<Node>>,
    numbers: HashMap<NodeId, usize>,
}

impl NumberedGraph {
    fn of(result: &Tensor, caller: &str) -> Result<Self> {
        let root = result
            .required_edge()
            .map_err(|error| error.in_operator(caller))?;
        let mut nodes = Vec::new();
        let mut numbers = HashMap::new();
        let mut pending = vec![&root.node];
        while let Some(node) = pending.pop() {
            if numbers.contains_key(&node.id()) {
                continue;
            }
            numbers.insert(node.id(), nodes.len());
            nodes.push(node.clone());
            pending.extend(node.next().iter().rev());
        }
        Ok(Self {
            root,
            nodes,
            numbers,
        })
    }

    /// A node of another graph, which a hook or a custom function may run, has no number.
    fn label(&self, id: NodeId, name: &str) -> String {
        match self.numbers.get(&id) {
            Some(number) => format!("{name} #{number}"),
            None => name.to_owned(),
        }
    }
}
