//! The nodes and edges of the computation graph.
//!
//! "Input" is meant as in the backward pass. A node has one input for each *result* of the forward
//! call, where that result's gradient arrives, and one edge for each operand that requires grad.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use smallvec::{SmallVec, smallvec};

use super::accumulate_grad::{AccumulateGrad, GradSlot};
use super::hooks::HookList;
use super::input_metadata::InputMetadata;
use super::lock::lock;
use crate::{Error, ErrorKind, Result, Tensor, ensure};

/// A gradient for each of several tensors. `None` stands for zeros that nobody has computed.
pub(super) type Gradients = Vec<Option<Tensor>>;

/// Given its own node, the gradient of each result, and which edges need one: returns a gradient
/// for each edge.
type Backward = dyn Fn(&Arc<Node>, &[Option<Tensor>], &[bool]) -> Result<Gradients> + Send + Sync;

/// Where a tensor's gradient goes: to one input of a node.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The node of the call that made the tensor, or that of a leaf.
    pub node: Arc<Node>,
    /// Which of that call's results the tensor is.
    pub input_nr: usize,
}

impl From<Arc<Node>> for Edge {
    /// Returns the edge to a node's first input, which for most nodes is the only one.
    fn from(node: Arc<Node>) -> Self {
        Self { node, input_nr: 0 }
    }
}

impl Edge {
    pub(super) fn input(&self) -> &NodeInput {
        &self.node.inputs[self.input_nr]
    }
}

/// Tells nodes apart, as a key in a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// One step of the backward pass. It turns the gradients of a call's results into those of its
/// operands or, for a leaf, adds the gradient to `grad`.
///
/// ```
/// use minitorch::Tensor;
///
/// let rows = Tensor::ones([2, 3])?.requires_grad_(true)?.unbind()?;
/// let node = rows[1].exp()?.grad_fn().unwrap();
/// assert_eq!(node.name(), "ExpBackward0");
///
/// let edge = node.next_edges().next().unwrap();
/// assert_eq!((edge.node.name(), edge.input_nr), ("UnbindBackward0", 1));
/// # Ok::<(), minitorch::Error>(())
/// ```
pub struct Node {
    name: String,
    sequence_nr: u64,
    inputs: NodeInputs,
    /// The edges are kept as two lists, since a walk over the graph needs only the nodes.
    next: Vec<Arc<Node>>,
    next_input_nrs: SmallVec<[usize; 3]>,
    /// `None` for a leaf, and once a pass has freed the saved tensors that it holds.
    backward: Mutex<Option<Arc<Backward>>>,
    has_saved_tensors: AtomicBool,
    accumulator: Option<Arc<AccumulateGrad>>,
}

/// Where the gradient of one result arrives.
pub struct NodeInput {
    pub(super) metadata: InputMetadata,
    pub(super) hooks: OnceLock<Arc<HookList>>,
    /// The result's `grad`, if `retain_grad` was called on it.
    pub(super) retained: Mutex<Weak<GradSlot>>,
}

pub(super) type NodeInputs = SmallVec<[NodeInput; 1]>;

impl NodeInput {
    pub(super) fn new(result: &Tensor) -> Self {
        Self {
            metadata: InputMetadata::of(result),
            hooks: OnceLock::new(),
            retained: Mutex::default(),
        }
    }
}

impl fmt::Debug for NodeInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeInput")
            .field("metadata", &self.metadata)
            .finish_non_exhaustive()
    }
}

/// What a node is made for: one tensor, or a list of them.
pub trait Results {
    /// What the node's backward function is given.
    type Gradient: ?Sized;

    /// Returns an input for each result.
    fn node_inputs(&self) -> NodeInputs;

    /// Returns `None` if there is nothing to compute, since no gradient has arrived.
    fn gradient(arrived: &[Option<Tensor>]) -> Option<&Self::Gradient>;
}

impl Results for Tensor {
    type Gradient = Tensor;

    fn node_inputs(&self) -> NodeInputs {
        smallvec![NodeInput::new(self)]
    }

    fn gradient(arrived: &[Option<Tensor>]) -> Option<&Tensor> {
        arrived[0].as_ref()
    }
}

impl Results for [Tensor] {
    type Gradient = [Option<Tensor>];

    fn node_inputs(&self) -> NodeInputs {
        self.iter().map(NodeInput::new).collect()
    }

    fn gradient(arrived: &[Option<Tensor>]) -> Option<&[Option<Tensor>]> {
        Some(arrived)
    }
}

impl Node {
    /// Creates the node of `leaf`.
    pub(super) fn accumulate_grad(leaf: &Tensor, accumulator: Arc<AccumulateGrad>) -> Arc<Self> {
        let mut node = Self::new("AccumulateGrad".to_owned(), leaf.node_inputs(), Vec::new());
        node.inputs[0].hooks = accumulator.hooks.clone().into();
        // A `grad` is finished as soon as it can be, so that its hooks can start other work.
        node.sequence_nr = u64::MAX;
        node.accumulator = Some(accumulator);
        Arc::new(node)
    }

    /// Creates the node of `result`, with the edges `next`.
    ///
    /// `backward` takes the node, the gradient of `result`, and which edges need a gradient. It
    /// returns one for each edge. If `result` is a list, it takes a list of optional gradients.
    ///
    /// The node starts as `Self::new`, with the inputs `result.node_inputs()`. Its field `backward`
    /// then gets a closure that takes the node, the list of gradients that arrived, and the flags.
    /// That closure calls `backward` with what `R::gradient` picks from the list. If `R::gradient`
    /// gives `None`, it returns `None` for each edge and does not call `backward`.
    pub fn operator<R: Results + ?Sized>(
        name: String,
        result: &R,
        next: Vec<Edge>,
        backward: impl Fn(&Arc<Node>, &R::Gradient, &[bool]) -> Result<Gradients>
        + Send
        + Sync
        + 'static,
    ) -> Arc<Self> {
        // exercise: autograd/node
        let mut node = Self::new(name, result.node_inputs(), next);
        let function: Arc<Backward> = Arc::new(move |node, arrived, needed| {
            let Some(gradient) = R::gradient(arrived) else {
                return Ok(vec![None; needed.len()]);
            };
            backward(node, gradient, needed)
        });
        node.backward = Mutex::new(Some(function));
        Arc::new(node)
        // end exercise
    }

    fn new(name: String, inputs: NodeInputs, next: Vec<Edge>) -> Self {
        static NEXT_SEQUENCE_NR: AtomicU64 = AtomicU64::new(0);
        Self {
            name,
            sequence_nr: NEXT_SEQUENCE_NR.fetch_add(1, Ordering::Relaxed),
            inputs,
            next_input_nrs: next.iter().map(|edge| edge.input_nr).collect(),
            next: next.into_iter().map(|edge| edge.node).collect(),
            backward: Mutex::default(),
            has_saved_tensors: AtomicBool::new(false),
            accumulator: None,
        }
    }

    /// Returns a name like PyTorch's, such as `MulBackward0`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns what tells this node from every other that is alive.
    pub fn id(&self) -> NodeId {
        NodeId(std::ptr::from_ref(self).addr())
    }

    /// Returns a number that is higher for a later node, and highest for a leaf's. Of the nodes
    /// that are ready, the one with the highest number runs first.
    pub fn sequence_nr(&self) -> u64 {
        self.sequence_nr
    }

    /// Returns how many gradients this node takes: one for each result of the forward call.
    pub fn num_inputs(&self) -> usize {
        self.inputs.len()
    }

    /// Returns an edge for each operand that requires grad.
    pub fn next_edges(&self) -> impl ExactSizeIterator<Item = Edge> {
        let edges = self.next.iter().zip(&self.next_input_nrs);
        edges.map(|(node, &input_nr)| Edge {
            node: node.clone(),
            input_nr,
        })
    }

    /// Returns the node at the end of each edge. That of `x` is there twice for `x * x`.
    pub fn next(&self) -> &[Arc<Node>] {
        &self.next
    }

    pub(super) fn inputs(&self) -> &[NodeInput] {
        &self.inputs
    }

    /// Returns what fills in the `grad`, if this is the node of a leaf.
    pub(super) fn accumulator(&self) -> Option<&Arc<AccumulateGrad>> {
        self.accumulator.as_ref()
    }

    /// Notes that the backward function holds saved tensors, which a pass has to free.
    pub fn mark_as_saving(&self) {
        self.has_saved_tensors.store(true, Ordering::Relaxed);
    }

    /// Returns a gradient for each edge, given one for each input, and frees nothing: Python's
    /// `y.grad_fn(gradient)`. Unlike a backward pass, it does not undo broadcasting.
    pub fn call(self: &Arc<Self>, gradients: &[Option<Tensor>]) -> Result<Gradients> {
        ensure!(
            self.accumulator.is_none() && gradients.len() == self.num_inputs(),
            Value,
            "{} cannot be called with {} gradients.\n\
             Expected the node of an operator, and a gradient for each of its results.",
            self.name,
            gradients.len()
        );
        let backward = lock(&self.backward).clone();
        let backward = backward.ok_or_else(|| self.already_freed())?;
        backward(self, gradients, &vec![true; self.next.len()])
    }

    /// Runs the backward function on this node, `gradients` and `needed`, and returns its result.
    ///
    /// The function owns the saved tensors, so a node frees them by taking the function out of
    /// `self.backward`. It does so if it `has_saved_tensors`, unless `keep_graph` is set. If the
    /// function has gone already, the error is `self.already_freed()`.
    ///
    /// `lock` locks the mutex. The lock must be released before the function runs, because the
    /// function may start a backward pass of its own.
    pub fn apply(
        self: &Arc<Self>,
        gradients: &[Option<Tensor>],
        needed: &[bool],
        keep_graph: bool,
    ) -> Result<Gradients> {
        // exercise: autograd/apply
        let backward = if keep_graph || !self.has_saved_tensors.load(Ordering::Relaxed) {
            lock(&self.backward).clone()
        } else {
            lock(&self.backward).take()
        };
        let Some(backward) = backward else {
            return Err(self.already_freed());
        };
        backward(self, gradients, needed)
        // end exercise
    }

    fn already_freed(&self) -> Error {
        let message = format!(
            "{} has already run, and has freed what it saved.\n\
             To go backward a second time, pass `Graph::Retain` the first time.",
            self.name
        );
        Error::new(ErrorKind::Runtime, message)
    }
}

impl fmt::Debug for Node {
    /// Names the next nodes, and goes no further: a graph may be a million nodes deep.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let next: Vec<_> = self.next.iter().map(|node| node.name()).collect();
        f.debug_struct("Node")
            .field("name", &self.name)
            .field("next", &next)
            .finish_non_exhaustive()
    }
}

impl Drop for Node {
    /// The default would recurse once for each node of a chain, and a long one overflows the stack.
    fn drop(&mut self) {
        let mut orphans = std::mem::take(&mut self.next);
        // Saved operands keep their nodes alive too, so they must go while `orphans` still does.
        self.backward = Mutex::default();
        while let Some(node) = orphans.pop() {
            if let Some(mut last_owner) = Arc::into_inner(node) {
                orphans.append(&mut last_owner.next);
            }
        }
    }
}
