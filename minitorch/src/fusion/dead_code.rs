//! Dropping the calls that make no difference.

use super::Graph;

impl Graph {
    /// Removes every node that is not needed, and keeps the others in order.
    ///
    /// A node is needed if it [has an effect](super::Node::has_effect), or if any of its results is
    /// an output of the graph or is [read](super::Node::reads) by a node that is needed. The values
    /// keep their numbers.
    pub fn remove_dead_code(&mut self) {
        // exercise: fusion/dead-code
        let mut is_needed = vec![false; self.values.len()];
        for &value in &self.outputs {
            is_needed[value] = true;
        }
        self.nodes.reverse();
        self.nodes.retain(|node| {
            let stays = node.has_effect || node.results.iter().any(|&value| is_needed[value]);
            if stays {
                for value in node.reads() {
                    is_needed[value] = true;
                }
            }
            stays
        });
        self.nodes.reverse();
        // end exercise
    }
}
