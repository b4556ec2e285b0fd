//! Launching a fused program.

use minitorch_kernels::work::{Feed, Program};
use smallvec::SmallVec;

use super::operands::{KernelMemory, with_operand_lists};
use crate::{Result, Tensor, ensure};

/// Calls `kernel` with a feed for each of the program's loads, and the memory of each output.
///
/// The tensors have the dtypes and strides that the program was written for, and each output starts
/// at the beginning of its storage.
pub fn program<M: KernelMemory + ?Sized>(
    program: &Program,
    inputs: &[Tensor],
    outputs: &[Tensor],
    kernel: impl FnOnce(&[Feed<&M>], Vec<&mut M>) -> Result<()>,
) -> Result<()> {
    ensure!(
        inputs.len() == program.loads.len(),
        Value,
        "the program got {} inputs.\nExpected {}: one for each load.",
        inputs.len(),
        program.loads.len()
    );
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
