//! Deciding which calls share a kernel, and in which order the kernels run.

use std::cmp::Reverse;

use super::{Graph, Node, ValueId};

/// The most operators in one kernel. A longer one would run out of registers and parameters.
const MAX_FUSED: usize = 64;

/// The values that cross the edge of a group of nodes, and so must be in memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Boundary {
    /// What the group needs from outside.
    pub loads: Vec<ValueId>,
    /// What the outside needs from the group.
    pub stores: Vec<ValueId>,
}

impl Graph {
    /// Says whether one loop can serve both nodes: they [are elementwise](Node::is_elementwise), with
    /// results of the same sizes on the same device. Their strides and dtypes may differ.
    ///
    /// An elementwise node has exactly one result. Another node may have none.
    pub fn can_fuse(&self, a: &Node, b: &Node) -> bool {
        // exercise: fusion/can-fuse
        if !a.is_elementwise() || !b.is_elementwise() {
            return false;
        }
        let a = &self.values[a.results[0]];
        let b = &self.values[b.results[0]];
        a.layout.sizes() == b.layout.sizes() && a.device == b.device
        // end exercise
    }

    /// Returns a level for each node. The highest level runs first, and level 0 last.
    ///
    /// The levels are the smallest that keep these rules, for any node and any later one:
    ///
    /// 1. If the later one reads a result of the earlier, the earlier's level is at least as high.
    ///    It is higher, unless the two [can fuse](Self::can_fuse).
    /// 2. If either [has an effect](Node::has_effect), the earlier's level is higher.
    pub fn levels(&self) -> Vec<usize> {
        // exercise: fusion/levels
        let mut levels = vec![0; self.nodes.len()];
        for (late, reader) in self.nodes.iter().enumerate().rev() {
            let reads = reader.reads();
            for (early, node) in self.nodes[..late].iter().enumerate() {
                let is_read = node.results.iter().any(|result| reads.contains(result));
                let is_ordered = node.has_effect || reader.has_effect;
                if is_read || is_ordered {
                    let gap = is_ordered || !self.can_fuse(node, reader);
                    levels[early] = levels[early].max(levels[late] + usize::from(gap));
                }
            }
        }
        levels
        // end exercise
    }

    /// Returns what a group must load and store. `group` holds indices into `nodes`, ascending.
    ///
    /// It loads what its nodes read but none of them makes, in the order of first reading. It
    /// stores those of its results that the graph returns or a node outside it reads, in the order
    /// of making. No value is listed twice.
    pub fn boundary(&self, group: &[usize]) -> Boundary {
        // exercise: fusion/boundary
        let inside = || group.iter().map(|&index| &self.nodes[index]);
        let made: Vec<ValueId> = inside().flat_map(|node| node.results.clone()).collect();
        let mut loads = Vec::new();
        for value in inside().flat_map(Node::reads) {
            if !made.contains(&value) && !loads.contains(&value) {
                loads.push(value);
            }
        }
        let mut wanted = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            if !group.contains(&index) {
                wanted.extend(node.reads());
            }
        }
        wanted.extend(&self.outputs);
        let mut stores = made;
        stores.retain(|value| wanted.contains(value));
        Boundary { loads, stores }
        // end exercise
    }

    /// Divides the nodes into groups, in the order of running. A group lists indices into `nodes`,
    /// ascending.
    ///
    /// Take the nodes in order. A node joins the newest group whose nodes have its
    /// [level](Self::levels) and [can fuse](Self::can_fuse) with it. If there is no such group, or
    /// that group has `MAX_FUSED` nodes already, the node starts a new one.
    ///
    /// Groups of a higher level run first, and those of one level in the order in which they began.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        // exercise: fusion/groups
        let levels = self.levels();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let suits = |group: &&mut Vec<usize>| {
                levels[group[0]] == levels[index] && self.can_fuse(&self.nodes[group[0]], node)
            };
            match groups.iter_mut().rfind(suits) {
                Some(group) if group.len() < MAX_FUSED => group.push(index),
                _ => groups.push(vec![index]),
            }
        }
        groups.sort_by_key(|group| Reverse(levels[group[0]]));
        groups
        // end exercise
    }
}
