//! A group of elementwise nodes as one program: loads, steps and stores.

use minitorch_kernels::work::{Load, MapOp, Program, Step, Store, Term};

use super::formula::{Formula, Operand};
use super::{Boundary, Graph, ValueId};
use crate::dtype::round_to;
use crate::iterator::Loops;
use crate::layout::Layout;
use crate::ops::launch::keeps_precision;
use crate::{DType, Device, Result, bail};

/// Returns the program of a group.
pub(super) fn program(graph: &Graph, group: &[usize], boundary: &Boundary) -> Result<Program> {
    let loops = loops(graph, boundary)?;
    let (store_strides, load_strides) = loops.strides.split_at(boundary.stores.len());
    let mut builder = Builder {
        graph,
        terms: Vec::new(),
        program: Program {
            sizes: loops.sizes.to_vec(),
            loads: Vec::new(),
            steps: Vec::new(),
            stores: Vec::new(),
        },
    };
    for (&value, strides) in boundary.loads.iter().zip(load_strides) {
        builder.load(value, strides);
    }
    for &index in group {
        let node = &graph.nodes[index];
        let formula = node.formula.as_ref().expect("it is elementwise");
        builder.compute(formula, node.results[0])?;
    }
    for (&value, strides) in boundary.stores.iter().zip(store_strides) {
        builder.store(value, strides)?;
    }
    Ok(builder.program)
}

/// Returns as few loops as can visit the stores and then the loads, but at least one.
fn loops(graph: &Graph, boundary: &Boundary) -> Result<Loops> {
    let values = boundary.stores.iter().chain(&boundary.loads);
    let layouts: Vec<&Layout> = values.map(|&value| &graph.values[value].layout).collect();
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
}

/// A program under construction.
struct Builder<'a> {
    graph: &'a Graph,
    /// What each value is called inside the program.
    terms: Vec<(ValueId, Term)>,
    program: Program,
}

impl Builder<'_> {
    fn load(&mut self, value: ValueId, strides: &[usize]) {
        let spec = &self.graph.values[value];
        self.terms
            .push((value, Term::Load(self.program.loads.len())));
        self.program.loads.push(Load {
            dtype: spec.dtype,
            strides: (!spec.is_number()).then(|| strides.to_vec()),
        });
    }

    fn compute(&mut self, formula: &Formula, result: ValueId) -> Result<()> {
        let spec = &self.graph.values[result];
        let mut arguments = Vec::new();
        for operand in &formula.operands {
            arguments.push(self.argument(formula, operand, spec.device)?);
        }
        let term = self.step(formula.op, arguments, formula.common, spec.dtype);
        self.terms.push((result, term));
        Ok(())
    }

    fn store(&mut self, value: ValueId, strides: &[usize]) -> Result<()> {
        let Term::Step(step) = self.term(value)? else {
            bail!(
                Runtime,
                "a group stores %{value}, which it loads.\nCheck `Graph::boundary`."
            )
        };
        let strides = strides.to_vec();
        self.program.stores.push(Store { step, strides });
        Ok(())
    }

    fn term(&self, value: ValueId) -> Result<Term> {
        match self.terms.iter().find(|(known, _)| *known == value) {
            Some(&(_, term)) => Ok(term),
            None => bail!(
                Runtime,
                "a group neither loads nor makes %{value}.\nCheck `Graph::boundary`."
            ),
        }
    }

    /// Returns the term for an operand, rounded just as the operator alone would round it.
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

    /// Adds a step, and returns the term for its result.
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
