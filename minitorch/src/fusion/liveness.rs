//! Liveness analysis: finding when each value's memory can be released.

use super::{Graph, ValueId};

impl Graph {
    /// Returns, for each of `groups`, the values that can be dropped as soon as it has run. The
    /// groups are in the order of running.
    ///
    /// A group uses the loads of its [boundary](Self::boundary), and all the results of its nodes. A
    /// value is listed once, under the last group that uses it. An output of the graph is never
    /// listed. The order within one list does not matter.
    pub fn last_uses(&self, groups: &[Vec<usize>]) -> Vec<Vec<ValueId>> {
        // exercise: fusion/last-uses
        let mut is_live = vec![false; self.values.len()];
        for &value in &self.outputs {
            is_live[value] = true;
        }
        let mut last_uses = vec![Vec::new(); groups.len()];
        for (position, group) in groups.iter().enumerate().rev() {
            let mut used = self.boundary(group).loads;
            for &index in group {
                used.extend(&self.nodes[index].results);
            }
            for value in used {
                if !is_live[value] {
                    is_live[value] = true;
                    last_uses[position].push(value);
                }
            }
        }
        last_uses
        // end exercise
    }
}
