//! One backward pass: which nodes it needs, and what it does at each.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::accumulate_grad::AccumulateGrad;
use super::display::observe;
use super::input_buffer::InputBuffer;
use super::input_metadata::InputMetadata;
use super::lock::lock;
use super::node::{Edge, Node, NodeId, NodeInput};
use crate::{MemoryFormat, Result, Tensor, ensure};

/// What a backward pass does with the graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Graph {
    /// Frees each node's saved tensors once it has run.
    #[default]
    Free,
    /// Keeps them for another pass: PyTorch's `retain_graph=True`.
    Retain,
    /// Keeps them, and records the pass itself, so that the gradients can be differentiated:
    /// PyTorch's `create_graph=True`.
    Create,
}

/// What every node of one backward pass has to know.
#[derive(Debug)]
pub struct GraphTask {
    pub(super) graph: Graph,
    /// The nodes on a way to some wanted tensor. `None` if every leaf is wanted.
    needed: Option<HashSet<NodeId>>,
    /// Set if the caller takes the gradients, and the leaves' `grad` stays as it is.
    captured: Option<RefCell<Captured>>,
}

/// The gradient of each wanted tensor, by its node and `input_nr`.
type Captured = HashMap<(NodeId, usize), Option<Tensor>>;

impl GraphTask {
    /// Creates a pass that adds to the `grad` of every leaf.
    pub fn new(graph: Graph) -> Self {
        Self {
            graph,
            needed: None,
            captured: None,
        }
    }

    /// Returns a pass that sends gradients to `nodes` alone.
    #[must_use]
    pub fn only(mut self, nodes: HashSet<NodeId>) -> Self {
        self.needed = Some(nodes);
        self
    }

    /// Leaves out the nodes that are on no way from `root` to one of `wanted`.
    pub fn restrict_to(&mut self, root: &Arc<Node>, wanted: &[Edge]) {
        self.needed = Some(nodes_leading_to(root, wanted));
    }

    /// Makes the pass keep what arrives along `wanted`, and add to no leaf's `grad`.
    pub fn capture(&mut self, wanted: &[Edge]) {
        let mut captured = Captured::new();
        for edge in wanted {
            captured.insert((edge.node.id(), edge.input_nr), None);
        }
        self.captured = Some(RefCell::new(captured));
    }

    /// Returns the gradient that was captured at `edge`, if any arrived.
    pub fn captured_at(&self, edge: &Edge) -> Option<Tensor> {
        let captured = self.captured.as_ref()?.borrow();
        captured.get(&(edge.node.id(), edge.input_nr))?.clone()
    }

    /// Runs `node` on all its gradients, and returns each edge with the gradient that it carries.
    ///
    /// The node of a leaf has no edges, and adds its gradient to the leaf's `grad`.
    pub fn evaluate(
        &self,
        node: &Arc<Node>,
        inputs: InputBuffer,
    ) -> Result<Vec<(Edge, Option<Tensor>)>> {
        let mut gradients = inputs.into_gradients();
        observe(node, &gradients);
        for (input_nr, input) in node.inputs().iter().enumerate() {
            if let Some(gradient) = &mut gradients[input_nr] {
                call_hooks(input, gradient)?;
                retain(input, gradient)?;
                self.capture_if_wanted(node, input_nr, gradient);
            }
        }
        if let Some(accumulator) = node.accumulator() {
            if self.captured.is_none() {
                // Handed over whole, so that an unshared gradient needs no copy.
                finish_leaf(node, accumulator, gradients[0].take())?;
            }
            return Ok(Vec::new());
        }
        self.send(node, &gradients)
    }

    /// Applies an operator's `node` to `gradients`, and pairs its edges with what they carry.
    ///
    /// An edge is needed if this pass `needs` the node at its end. Only those edges are returned, in
    /// their order, even if they carry `None`. If no edge is needed, the node does not run.
    /// Otherwise [`Node::apply`] is given a flag for each edge, and keeps the graph unless
    /// `self.graph` is [`Graph::Free`]. Each gradient that is returned has been through
    /// `edge.input().metadata.fit(gradient, node.name())`.
    fn send(
        &self,
        node: &Arc<Node>,
        gradients: &[Option<Tensor>],
    ) -> Result<Vec<(Edge, Option<Tensor>)>> {
        // exercise: autograd/send
        let needed: SmallVec<[bool; 8]> = node.next().iter().map(|next| self.needs(next)).collect();
        if !needed.contains(&true) {
            return Ok(Vec::new());
        }
        let outputs = node.apply(gradients, &needed, self.graph != Graph::Free)?;
        let mut outputs = outputs.into_iter();
        let mut sent = Vec::with_capacity(needed.len());
        for (edge, is_needed) in node.next_edges().zip(needed) {
            let mut output = outputs.next().flatten();
            if !is_needed {
                continue;
            }
            if let Some(gradient) = output {
                output = Some(edge.input().metadata.fit(gradient, node.name())?);
            }
            sent.push((edge, output));
        }
        Ok(sent)
        // end exercise
    }

    fn needs(&self, node: &Node) -> bool {
        let needed = self.needed.as_ref();
        needed.is_none_or(|needed| needed.contains(&node.id()))
    }

    fn capture_if_wanted(&self, node: &Node, input_nr: usize, gradient: &Tensor) {
        if let Some(captured) = &self.captured
            && let Some(slot) = captured.borrow_mut().get_mut(&(node.id(), input_nr))
        {
            *slot = Some(gradient.clone());
        }
    }
}

/// Returns the nodes of the `wanted` edges, and each node under `root` from which some path leads
/// to one of them. `root` counts as being under itself.
///
/// Each node's edges are followed at most once in each direction, and without recursion.
fn nodes_leading_to(root: &Arc<Node>, wanted: &[Edge]) -> HashSet<NodeId> {
    // exercise: autograd/prune
    // The graph with its edges reversed: for each node, those that send it a gradient.
    let mut senders: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
    let mut unvisited = vec![root];
    while let Some(node) = unvisited.pop() {
        for next in node.next() {
            let known = senders.entry(next.id()).or_default();
            if known.is_empty() {
                unvisited.push(next);
            }
            known.push(node.id());
        }
    }

    let mut needed = HashSet::new();
    let mut unvisited: Vec<_> = wanted.iter().map(|edge| edge.node.id()).collect();
    while let Some(id) = unvisited.pop() {
        needed.insert(id);
        unvisited.extend(senders.remove(&id).unwrap_or_default());
    }
    needed
    // end exercise
}

/// Shows `gradient` to each of its tensor's `hooks`, in order.
///
/// `hook.call(gradient)` may return a replacement, which the later hooks and the caller then see.
/// A replacement must first pass `check_replacement`.
fn call_hooks(input: &NodeInput, gradient: &mut Tensor) -> Result<()> {
    let hooks = input.hooks.get().map_or(Vec::new(), |list| list.to_vec());
    if hooks.is_empty() {
        return Ok(());
    }
    // exercise: inplace/hooks
    for hook in hooks {
        if let Some(replacement) = hook.call(gradient)? {
            check_replacement(&replacement, gradient)?;
            *gradient = replacement;
        }
    }
    Ok(())
    // end exercise
}

fn check_replacement(replacement: &Tensor, gradient: &Tensor) -> Result<()> {
    let got = InputMetadata::of(replacement);
    let expected = InputMetadata::of(gradient);
    ensure!(
        got == expected,
        Runtime,
        "a hook returned {got}.\nExpected what it was given: {expected}."
    );
    Ok(())
}

/// Adds `gradient` to the `grad` of a tensor that is no leaf, if `retain_grad` asked for that.
///
/// `slot` holds that `grad` in a `Mutex<Option<Tensor>>`, and `lock(&slot)` locks it. The gradient
/// goes on to other nodes, so a first one is copied, with `MemoryFormat::Contiguous`. A later one
/// makes a new sum, and the old `grad` is not written to: it may be saved in a graph.
fn retain(input: &NodeInput, gradient: &Tensor) -> Result<()> {
    let Some(slot) = lock(&input.retained).upgrade() else {
        return Ok(());
    };
    // exercise: inplace/retain
    let old = lock(&slot).clone();
    let total = match &old {
        Some(old) => old.add(gradient)?,
        None => gradient.deep_clone_with(MemoryFormat::Contiguous)?,
    };
    *lock(&slot) = Some(total);
    Ok(())
    // end exercise
}

/// Adds `gradient` to a leaf's `grad`, and then calls the leaf's post hooks.
fn finish_leaf(
    node: &Arc<Node>,
    accumulator: &AccumulateGrad,
    gradient: Option<Tensor>,
) -> Result<()> {
    if !accumulator.is_enabled.load(Ordering::Relaxed) {
        return Ok(());
    }
    if let Some(gradient) = gradient {
        accumulator.add(gradient)?;
    }
    // The elements are kept from the moment that the first post hook is registered.
    let Some(data) = accumulator.kept_data() else {
        return Ok(());
    };
    let leaf = match accumulator.leaf() {
        Some(leaf) => leaf,
        None => data.with_history(node.clone().into())?,
    };
    for hook in accumulator.post_hooks.to_vec() {
        // A write in place returns the leaf, and a short hook may well pass that on.
        let returned = hook.call(&leaf)?;
        ensure!(
            returned.is_none_or(|tensor| tensor.is(&leaf)),
            Runtime,
            "a hook that runs after accumulation returned a new tensor.\n\
             Expected nothing; it may change the leaf or its `grad` in place."
        );
    }
    Ok(())
}
