//! The order in which a backward pass runs the nodes.

use std::collections::HashMap;
use std::sync::Arc;

use super::graph_task::GraphTask;
use super::input_buffer::InputBuffer;
use super::node::{Node, NodeId};
use super::ready_queue::ReadyQueue;
use crate::Result;

/// Returns, for each node that can be reached from `root`, how many edges lead to it from such
/// nodes. `root` itself has no entry.
///
/// Each node's edges are followed once, and without recursion: a graph can have billions of paths,
/// and be a million nodes deep.
pub fn count_dependencies(root: &Arc<Node>) -> HashMap<NodeId, usize> {
    // exercise: autograd/dependencies
    let mut counts = HashMap::new();
    let mut unvisited = vec![root];
    while let Some(node) = unvisited.pop() {
        for next in node.next() {
            let count = counts.entry(next.id()).or_insert(0);
            *count += 1;
            if *count == 1 {
                unvisited.push(next);
            }
        }
    }
    counts
    // end exercise
}

/// Calls [`GraphTask::evaluate`] on `root`, and once on every node that is sent gradients in turn,
/// without recursion.
///
/// Each node collects its gradients in an [`InputBuffer`], and the root's stays empty. A node is
/// ready when something has arrived along each edge that leads to it, even if that was `None`. A
/// [`ReadyQueue`] chooses which of the ready nodes runs next.
pub(super) fn run(root: &Arc<Node>, task: &GraphTask) -> Result<()> {
    // exercise: autograd/engine
    let mut dependencies = count_dependencies(root);
    let mut not_ready: HashMap<NodeId, InputBuffer> = HashMap::new();
    let mut ready = ReadyQueue::new();
    ready.push(root.clone(), InputBuffer::new(root));

    while let Some((node, inputs)) = ready.pop() {
        for (edge, gradient) in task.evaluate(&node, inputs)? {
            let id = edge.node.id();
            let mut buffer = match not_ready.remove(&id) {
                Some(buffer) => buffer,
                None => InputBuffer::new(&edge.node),
            };
            buffer.add(edge.input_nr, gradient)?;

            let remaining = dependencies.get_mut(&id).expect("every edge was counted");
            *remaining -= 1;
            if *remaining == 0 {
                ready.push(edge.node, buffer);
            } else {
                not_ready.insert(id, buffer);
            }
        }
    }
    Ok(())
    // end exercise
}
