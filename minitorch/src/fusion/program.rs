//! A group of elementwise nodes as one program: loads, steps and stores.

use minitorch_kernels::work::{Load, MapOp, Program, Step, Store, Term};

use super::formula::{Formula, Operand};
use super::{Boundary, Graph, ValueId};
use crate::dtype::round_to;
use crate::iterator::Loops;
use crate::layout::Layout;
use crate::ops::launch::keeps_precision;
use crate::{DType, Device, Result, bail};

impl Graph {
    /// Returns the loops of a group's kernel. Their operands are the stores and then the loads.
    ///
    /// Broadcast the layouts of those values together, put the fastest dimension first, and coalesce
    /// the loops, all with the methods of [`Loops`]. A kernel needs at least one loop. So if none is
    /// left, there is one of size 1, in which every operand has stride 0.
    pub fn loops(&self, boundary: &Boundary) -> Result<Loops> {
        // exercise: fusion/loops
        let values = boundary.stores.iter().chain(&boundary.loads);
        let layouts: Vec<&Layout> = values.map(|&value| &self.values[value].layout).collect();
        let mut loops = Loops::broadcast(&layouts)?;
        loops.reorder(&loops.fastest_first());
        let mut loops = loops.coalesced();
        if loops.sizes.is_empty() {
            loops.sizes.push(1);
            for strides in &mut loops.strides {
                strides.push(0);
            }
        }
        Ok(loops)
        // end exercise
    }

    /// Returns the program of a group of elementwise nodes, whose boundary is given.
    ///
    /// Its sizes, and the strides of its loads and stores, are those of [`loops`](Self::loops). Fill
    /// in a `Builder`, in this order, and note in its `terms` the [`Term`] of each value as you go:
    ///
    /// 1. A [`Load`] for each of the boundary's loads. One that [is a number](super::Spec::is_number)
    ///    has no strides.
    /// 2. For each node, `Builder::argument` for each operand of its formula, and then
    ///    `Builder::step`, whose `dtype` is that of the node's result.
    /// 3. A [`Store`] for each of the boundary's stores. `Builder::step_of` finds its step.
    pub fn program(&self, group: &[usize], boundary: &Boundary) -> Result<Program> {
        // exercise: fusion/program
        let loops = self.loops(boundary)?;
        let (store_strides, load_strides) = loops.strides.split_at(boundary.stores.len());
        let mut builder = Builder::new(self, &loops.sizes);
        for (index, &value) in boundary.loads.iter().enumerate() {
            let spec = &self.values[value];
            builder.program.loads.push(Load {
                dtype: spec.dtype,
                strides: (!spec.is_number()).then(|| load_strides[index].to_vec()),
            });
            builder.terms.push((value, Term::Load(index)));
        }
        for &index in group {
            let node = &self.nodes[index];
            let formula = node.formula.as_ref().expect("it is elementwise");
            let result = &self.values[node.results[0]];
            let mut arguments = Vec::new();
            for operand in &formula.operands {
                arguments.push(builder.argument(formula, operand, result.device)?);
            }
            let term = builder.step(formula.op, arguments, formula.common, result.dtype);
            builder.terms.push((node.results[0], term));
        }
        for (&value, strides) in boundary.stores.iter().zip(store_strides) {
            let step = builder.step_of(value)?;
            let strides = strides.to_vec();
            builder.program.stores.push(Store { step, strides });
        }
        Ok(builder.program)
        // end exercise
    }
}

/// A program under construction.
struct Builder<'a> {
    graph: &'a Graph,
    /// What each value is called inside the program.
    terms: Vec<(ValueId, Term)>,
    program: Program,
}

impl<'a> Builder<'a> {
    /// Starts a program over `sizes`, with no loads, steps or stores.
    fn new(graph: &'a Graph, sizes: &[usize]) -> Self {
        let program = Program {
            sizes: sizes.to_vec(),
            loads: Vec::new(),
            steps: Vec::new(),
            stores: Vec::new(),
        };
        Self {
            graph,
            terms: Vec::new(),
            program,
        }
    }

    /// Returns the index of the step that computes `value`.
    fn step_of(&self, value: ValueId) -> Result<usize> {
        match self.term(value)? {
            Term::Step(step) => Ok(step),
            _ => bail!(
                Runtime,
                "a group stores %{value}, which it loads.\nCheck `Graph::boundary`."
            ),
        }
    }

    fn term(&self, value: ValueId) -> Result<Term> {
        match self.terms.iter().find(|(known, _)| *known == value) {
            Some(&(_, term)) => Ok(term),
            None => bail!(
                Runtime,
                "a group neither loads nor makes %{value}.\nCheck `Graph::boundary`, and that `Graph::program` notes each term."
            ),
        }
    }

    /// Returns the term for an operand, rounded just as the operator alone would round it. That may
    /// add a step. `device` is that of the node's result.
    fn argument(&mut self, formula: &Formula, operand: &Operand, device: Device) -> Result<Term> {
        let Formula { op, common, .. } = *formula;
        let for_numbers = if keeps_precision(op, common, device) {
            common.compute_type()
        } else {
            common
        };
        let value = match *operand {
            Operand::Number(number) => return Ok(Term::Number(round_to(number, for_numbers))),
            Operand::Value(value) => value,
        };
        let spec = &self.graph.values[value];
        let term = self.term(value)?;
        let rounded_to = if spec.is_number() {
            for_numbers
        } else {
            common
        };
        // A step converts straight to the compute type. Rounding to a narrower dtype on the way
        // takes a step of its own.
        let is_narrow = rounded_to != rounded_to.compute_type();
        let is_exact = spec.dtype == rounded_to || spec.dtype == DType::Bool;
        if op == MapOp::Copy || !is_narrow || is_exact {
            return Ok(term);
        }
        Ok(self.step(MapOp::Copy, vec![term], rounded_to, rounded_to))
    }

    /// Adds a step, and returns the term for its result. `common` is the formula's.
    fn step(&mut self, op: MapOp, terms: Vec<Term>, common: DType, dtype: DType) -> Term {
        let operand_dtype = match op {
            MapOp::Copy => self.program.dtype_of(terms[0]).unwrap_or(common),
            _ => common,
        };
        let compute = operand_dtype.compute_type();
        self.program.steps.push(Step {
            op,
            terms,
            compute,
            dtype,
        });
        Term::Step(self.program.steps.len() - 1)
    }
}
