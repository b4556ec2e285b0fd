//! A nest of loops over several operands, and the ways to make it cheaper.

use smallvec::SmallVec;

use crate::Result;
use crate::layout::{Dims, Layout, broadcast_sizes};

/// One loop for each size, and for each operand the step that it takes in each loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loops {
    /// How often each loop turns.
    pub sizes: Dims,
    /// `strides[operand][dim]`, in elements.
    pub strides: SmallVec<[Dims; 4]>,
}

impl Loops {
    /// Returns the loops over the sizes that all of `layouts` broadcast to.
    ///
    /// An operand's stride is 0 along a dimension that it lacks or is stretched along. Elsewhere it
    /// is the operand's own, even where the size is 1.
    pub fn broadcast(layouts: &[&Layout]) -> Result<Loops> {
        // exercise: tensor-iterator/broadcast
        let mut sizes = Dims::new();
        for layout in layouts {
            sizes = broadcast_sizes(&sizes, layout.sizes())?;
        }
        let mut all_strides = SmallVec::new();
        for layout in layouts {
            let mut strides = Dims::from_elem(0, sizes.len());
            let missing = sizes.len() - layout.dim();
            for dim in 0..layout.dim() {
                if layout.sizes()[dim] == sizes[missing + dim] {
                    strides[missing + dim] = layout.strides()[dim];
                }
            }
            all_strides.push(strides);
        }
        Ok(Loops {
            sizes,
            strides: all_strides,
        })
        // end exercise
    }

    /// Returns the dimensions in the order in which memory moves along them, fastest first.
    ///
    /// It is PyTorch's insertion sort. Start from row-major order, the last dimension first. Take
    /// each entry in turn, and [`compare`](Self::compare) it with those before it, nearest first:
    /// swap it with one that is slower, stop at one that is faster, and pass over one for which
    /// there is no answer. Ask `compare(earlier, moving)`: the other way round is not its opposite.
    pub fn fastest_first(&self) -> Dims {
        // exercise: tensor-iterator/reorder
        let mut order: Dims = (0..self.sizes.len()).rev().collect();
        for start in 1..order.len() {
            let mut at = start;
            for before in (0..start).rev() {
                match self.compare(order[before], order[at]) {
                    Some(Pace::Slower) => {
                        order.swap(before, at);
                        at = before;
                    }
                    Some(Pace::Faster) => break,
                    None => {}
                }
            }
        }
        order
        // end exercise
    }

    /// Says whether dimension `a` moves faster or slower through memory than `b`.
    ///
    /// The operands are asked in order, and the first that has an answer decides. One whose stride
    /// is 0 along `a` or `b` has none. Otherwise a smaller stride along `a` is `Faster`, and a larger
    /// one `Slower`. As in PyTorch, equal strides are `Slower` if `a` has the larger size, and
    /// otherwise no answer.
    pub fn compare(&self, a: usize, b: usize) -> Option<Pace> {
        // exercise: tensor-iterator/compare
        for strides in &self.strides {
            if strides[a] == 0 || strides[b] == 0 {
                continue;
            }
            if strides[a] < strides[b] {
                return Some(Pace::Faster);
            }
            if strides[a] > strides[b] || self.sizes[a] > self.sizes[b] {
                return Some(Pace::Slower);
            }
        }
        None
        // end exercise
    }

    /// Returns the strides of a new dense tensor of these sizes whose dimensions lie in memory in
    /// `order`, fastest first. The strides are in the order of the sizes. A size of 0 counts as 0.
    pub fn dense_strides(&self, order: &[usize]) -> Dims {
        // exercise: tensor-iterator/output-strides
        let mut strides = Dims::from_elem(0, order.len());
        let mut step = 1;
        for &dim in order {
            strides[dim] = step;
            step *= self.sizes[dim];
        }
        strides
        // end exercise
    }

    /// Puts the loops in `order`: the new loop `i` is the old loop `order[i]`, with its size and
    /// every operand's stride.
    pub fn reorder(&mut self, order: &[usize]) {
        // exercise: tensor-iterator/permute
        let permuted = |values: &Dims| order.iter().map(|&dim| values[dim]).collect();
        self.sizes = permuted(&self.sizes);
        for strides in &mut self.strides {
            *strides = permuted(strides);
        }
        // end exercise
    }

    /// Returns as few loops as visit the same positions in the same order. Here the first loop is
    /// the innermost, in `self` and in the answer.
    ///
    /// A loop of size 1 is dropped, so one element needs no loop at all. Each operand then has an
    /// empty list of strides. A loop merges with the one inside it if, for every operand, the outer
    /// stride equals the inner size times the inner stride.
    pub fn coalesced(&self) -> Loops {
        // exercise: tensor-iterator/coalesce
        let mut sizes = Dims::new();
        // The innermost of the old loops in each new one, whose strides it keeps.
        let mut kept = Dims::new();
        for (dim, &size) in self.sizes.iter().enumerate() {
            if size == 1 {
                continue;
            }
            if let Some(covered) = sizes.last_mut() {
                let inner = kept[kept.len() - 1];
                let follows_on = |steps: &Dims| steps[inner].saturating_mul(*covered) == steps[dim];
                if self.strides.iter().all(follows_on) {
                    *covered *= size;
                    continue;
                }
            }
            sizes.push(size);
            kept.push(dim);
        }
        let mut strides = SmallVec::new();
        for steps in &self.strides {
            strides.push(kept.iter().map(|&dim| steps[dim]).collect());
        }
        Loops { sizes, strides }
        // end exercise
    }
}

/// How one dimension moves through memory, compared with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// In smaller steps: it belongs in a loop further in.
    Faster,
    /// In larger steps.
    Slower,
}
