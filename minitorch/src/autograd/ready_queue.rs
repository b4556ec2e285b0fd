//! The nodes that have all their gradients, and wait to run.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::input_buffer::InputBuffer;
use super::node::Node;

/// Hands out the node that was created last, as PyTorch's does.
///
/// So the backward pass retraces the forward pass. A model's last layers get their gradients first,
/// and a gradient's parts are added up in the same order as in PyTorch.
pub(super) struct ReadyQueue(BinaryHeap<NodeTask>);

struct NodeTask {
    node: Arc<Node>,
    inputs: InputBuffer,
}

impl ReadyQueue {
    pub fn new() -> Self {
        Self(BinaryHeap::new())
    }

    pub fn push(&mut self, node: Arc<Node>, inputs: InputBuffer) {
        self.0.push(NodeTask { node, inputs });
    }

    pub fn pop(&mut self) -> Option<(Arc<Node>, InputBuffer)> {
        self.0.pop().map(|task| (task.node, task.inputs))
    }
}

impl Ord for NodeTask {
    fn cmp(&self, other: &Self) -> Ordering {
        self.node.sequence_nr().cmp(&other.node.sequence_nr())
    }
}

impl PartialOrd for NodeTask {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for NodeTask {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for NodeTask {}
