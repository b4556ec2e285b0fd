//! Several elementwise functions as one piece of work, whose intermediate values need no memory.

use super::operand::checked_count;
use super::{MapOp, Memory, check_bounds};
use crate::element::{DType, Scalar};
use crate::{Result, bail, ensure};

/// What to do at every index below `sizes`: load some elements, take some steps, store some results.
#[derive(Clone, Debug)]
pub struct Program {
    /// The sizes, **fastest-moving first**. There is at least one.
    pub sizes: Vec<usize>,
    /// The inputs.
    pub loads: Vec<Load>,
    /// The steps. Each uses only those before it.
    pub steps: Vec<Step>,
    /// The outputs. No step is stored twice.
    pub stores: Vec<Store>,
}

/// One input of a [`Program`].
#[derive(Clone, Debug)]
pub struct Load {
    /// The type of its elements.
    pub dtype: DType,
    /// A stride for each size; or `None` for one number, which comes with each launch.
    pub strides: Option<Vec<usize>>,
}

/// One function of a [`Program`]. It gives what a [`Map`](super::Map) would have written.
#[derive(Clone, Debug)]
pub struct Step {
    /// The function.
    pub op: MapOp,
    /// Its arguments.
    pub terms: Vec<Term>,
    /// The compute type, to which the terms are converted. For a copy, it must hold the term exactly.
    pub compute: DType,
    /// The dtype to which the result is converted.
    pub dtype: DType,
}

/// An argument of a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    /// The element of the load with this index.
    Load(usize),
    /// The result of the step with this index.
    Step(usize),
    /// A constant.
    Number(Scalar),
}

/// One output of a [`Program`]. It starts at the first byte of its memory.
#[derive(Clone, Debug)]
pub struct Store {
    /// The index of the step whose results it holds.
    pub step: usize,
    /// A stride for each size.
    pub strides: Vec<usize>,
}

/// What one launch gives for a [`Load`].
#[derive(Clone, Copy, Debug)]
pub enum Feed<M> {
    /// A whole storage, and the position of the first element.
    Memory(M, usize),
    /// The number, for a load without strides.
    Number(Scalar),
}

impl Program {
    /// Returns the dtype of a term, or `None` for a constant, which suits any.
    pub fn dtype_of(&self, term: Term) -> Option<DType> {
        match term {
            Term::Load(load) => Some(self.loads[load].dtype),
            Term::Step(step) => Some(self.steps[step].dtype),
            Term::Number(_) => None,
        }
    }

    /// Checks that the parts fit together. Returns the number of elements.
    pub fn check(&self) -> Result<usize> {
        for (
            index,
            Step {
                op, terms, compute, ..
            },
        ) in self.steps.iter().enumerate()
        {
            let exists = |term: &Term| match *term {
                Term::Load(load) => load < self.loads.len(),
                Term::Step(step) => step < index,
                Term::Number(_) => true,
            };
            ensure!(
                terms.len() == op.arity() && terms.iter().all(exists),
                Runtime,
                "step {index}, {op:?}, has the terms {terms:?}.\n\
                 Expected {}, each a load, an earlier step or a number.",
                op.arity()
            );
            ensure!(
                op.takes(*compute) && compute.compute_type() == *compute,
                NotImplemented,
                "step {index} cannot compute {op:?} in {compute}."
            );
        }
        for (index, Store { step, .. }) in self.stores.iter().enumerate() {
            let is_new = self.stores[..index]
                .iter()
                .all(|earlier| earlier.step != *step);
            ensure!(
                *step < self.steps.len() && is_new,
                Runtime,
                "cannot store step {step}."
            );
        }
        let loaded = self.loads.iter().filter_map(|load| load.strides.as_ref());
        let mut strides = loaded.chain(self.stores.iter().map(|store| &store.strides));
        let sizes = &self.sizes;
        let rank = self.sizes.len();
        ensure!(
            rank > 0 && !self.stores.is_empty() && strides.all(|strides| strides.len() == rank),
            Runtime,
            "a program over sizes {sizes:?} is incomplete.\n\
             Expected a size, a store, and for each operand a stride for each size."
        );
        checked_count(sizes)
    }

    /// Checks the operands of one launch of a program that has passed [`check`](Self::check).
    pub(crate) fn check_operands(
        &self,
        feeds: &[Feed<impl Memory>],
        outputs: &[impl Memory],
    ) -> Result<()> {
        let wanted = [self.loads.len(), self.stores.len()];
        let given = [feeds.len(), outputs.len()];
        ensure!(
            wanted == given,
            Runtime,
            "expected {wanted:?} inputs and outputs, not {given:?}."
        );
        for (index, (load, feed)) in self.loads.iter().zip(feeds).enumerate() {
            match (&load.strides, feed) {
                (Some(strides), Feed::Memory(memory, offset)) => {
                    let capacity = memory.nbytes() / load.dtype.size();
                    check_bounds(capacity, *offset, &self.sizes, strides)?;
                }
                (None, Feed::Number(_)) => {}
                _ => bail!(
                    Runtime,
                    "load {index} is fed a number for memory, or the reverse."
                ),
            }
        }
        self.stores
            .iter()
            .zip(outputs)
            .try_for_each(|(store, memory)| {
                let capacity = memory.nbytes() / self.steps[store.step].dtype.size();
                check_bounds(capacity, 0, &self.sizes, &store.strides)
            })
    }
}
