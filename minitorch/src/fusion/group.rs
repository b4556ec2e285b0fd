//! A group of elementwise nodes as one kernel: its program, and its launch.

use minitorch_kernels::cpu;
use minitorch_kernels::cuda::FusedKernel;
use minitorch_kernels::work::{Feed, Load, MapOp, Program, Step, Store, Term};
use smallvec::SmallVec;

use super::lower::{Formula, Operand};
use super::{Boundary, Graph, ValueId};
use crate::dtype::round_to;
use crate::iterator::Loops;
use crate::layout::Layout;
use crate::ops::launch::{KernelMemory, keeps_precision, with_operand_lists};
use crate::{DType, Device, Result, Tensor, bail};

/// Returns the program of a group.
pub(super) fn program(graph: &Graph, group: &[usize], boundary: &Boundary) -> Result<Program> {
    let values = boundary.stores.iter().chain(&boundary.loads);
    let layouts: Vec<&Layout> = values.map(|&value| &graph.values[value].layout).collect();
    let mut loops = Loops::broadcast(&layouts)?;
    loops.reorder(&loops.fastest_first());
    let Loops {
        mut sizes,
        mut strides,
    } = loops.coalesced();
    if sizes.is_empty() {
        sizes.push(1);
        strides.iter_mut().for_each(|strides| strides.push(0));
    }
    let (store_strides, load_strides) = strides.split_at(boundary.stores.len());

    let mut program = Program {
        sizes: sizes.to_vec(),
        loads: vec![],
        steps: vec![],
        stores: vec![],
    };
    let mut terms = Terms(Vec::new());
    for (&value, strides) in boundary.loads.iter().zip(load_strides) {
        let spec = &graph.values[value];
        terms.0.push((value, Term::Load(program.loads.len())));
        let strides = (!spec.is_number()).then(|| strides.to_vec());
        program.loads.push(Load {
            dtype: spec.dtype,
            strides,
        });
    }
    for node in group.iter().map(|&index| &graph.nodes[index]) {
        let (formula, result) = (
            node.formula.as_ref().expect("it is elementwise"),
            node.results[0],
        );
        let mut arguments = Vec::new();
        for operand in &formula.operands {
            arguments.push(argument(
                graph,
                formula,
                graph.values[result].device,
                operand,
                &terms,
                &mut program,
            )?);
        }
        let step = push(
            &mut program,
            formula.op,
            arguments,
            formula.common,
            graph.values[result].dtype,
        );
        terms.0.push((result, Term::Step(step)));
    }
    for (&value, strides) in boundary.stores.iter().zip(store_strides) {
        let Term::Step(step) = terms.get(value)? else {
            bail!(
                Runtime,
                "a group stores %{value}, which it loads.\nCheck `Graph::boundary`."
            )
        };
        program.stores.push(Store {
            step,
            strides: strides.to_vec(),
        });
    }
    Ok(program)
}

/// What each value is called inside the program.
struct Terms(Vec<(ValueId, Term)>);

impl Terms {
    fn get(&self, value: ValueId) -> Result<Term> {
        match self.0.iter().find(|(known, _)| *known == value) {
            Some(&(_, term)) => Ok(term),
            None => bail!(
                Runtime,
                "a group neither loads nor makes %{value}.\nCheck `Graph::boundary`."
            ),
        }
    }
}

/// Returns the term for an operand, rounded on its way just as the operator alone would round it.
fn argument(
    graph: &Graph,
    &Formula { op, common, .. }: &Formula,
    device: Device,
    operand: &Operand,
    terms: &Terms,
    program: &mut Program,
) -> Result<Term> {
    let for_numbers = if keeps_precision(op, common, device) {
        common.compute_type()
    } else {
        common
    };
    let value = match *operand {
        Operand::Number(number) => return Ok(Term::Number(round_to(number, for_numbers))),
        Operand::Value(value) => value,
    };
    let (spec, term) = (&graph.values[value], terms.get(value)?);
    let stop = if spec.is_number() {
        for_numbers
    } else {
        common
    };
    // A step converts straight to the compute type, and would skip a narrower stop.
    if op == MapOp::Copy || stop == stop.compute_type() || [stop, DType::Bool].contains(&spec.dtype)
    {
        return Ok(term);
    }
    Ok(Term::Step(push(
        program,
        MapOp::Copy,
        vec![term],
        stop,
        stop,
    )))
}

fn push(program: &mut Program, op: MapOp, terms: Vec<Term>, common: DType, dtype: DType) -> usize {
    let copied = program.dtype_of(terms[0]).filter(|_| op == MapOp::Copy);
    program.steps.push(Step {
        op,
        terms,
        compute: copied.unwrap_or(common).compute_type(),
        dtype,
    });
    program.steps.len() - 1
}

/// Computes new tensors `outputs` from `inputs`: one for each store and each load.
pub(super) fn launch(kernel: &FusedKernel, inputs: &[Tensor], outputs: &[Tensor]) -> Result<()> {
    let program = kernel.program();
    match outputs[0].device() {
        Device::Cpu => with_memory(program, inputs, outputs, |feeds, outputs| {
            cpu::fused::run(program, feeds, outputs)
        }),
        _ => with_memory(program, inputs, outputs, |feeds, outputs| {
            kernel.launch(feeds, &outputs)
        }),
    }
}

fn with_memory<M: KernelMemory + ?Sized>(
    program: &Program,
    inputs: &[Tensor],
    outputs: &[Tensor],
    kernel: impl FnOnce(&[Feed<&M>], Vec<&mut M>) -> Result<()>,
) -> Result<()> {
    let mut numbers = SmallVec::<[_; 4]>::new();
    let mut in_memory = SmallVec::<[_; 6]>::new();
    for (input, load) in inputs.iter().zip(&program.loads) {
        if load.strides.is_some() {
            in_memory.push(input);
            numbers.push(None);
        } else {
            numbers.push(Some(input.get(&[])?));
        }
    }
    let outputs: SmallVec<[_; 3]> = outputs.iter().collect();
    with_operand_lists(&in_memory, &outputs, |in_memory, outputs| {
        let mut in_memory = in_memory.iter();
        let mut feeds = SmallVec::<[_; 4]>::new();
        for number in numbers {
            feeds.push(match number {
                Some(number) => Feed::Number(number),
                None => {
                    let input = in_memory.next().expect("one for each that is no number");
                    Feed::Memory(input.memory, input.offset)
                }
            });
        }
        kernel(&feeds, outputs.into_iter().map(|x| x.memory).collect())
    })
}
