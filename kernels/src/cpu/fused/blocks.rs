//! One thread's walk through its share of a fused program, block by block.

use smallvec::SmallVec;

use super::Share;
use crate::cpu::{CACHE_LINE, Cpu};
use crate::work::{Feed, Input, Map, Program, Strided, Term};
use crate::{Result, bail};

/// The most elements in a block. Fewer would stay nearer the core, but each call of a kernel has a
/// fixed cost.
const BLOCK: usize = 4096;

/// How far a block reaches along the fastest dimension of a transposed input.
const ACROSS: usize = 64;

type Dims = SmallVec<[usize; 8]>;

/// A box of indices.
struct Block {
    corner: Dims,
    sizes: Dims,
}

pub(super) fn run(
    cpu: Cpu,
    program: &Program,
    slots: &[Option<usize>],
    share: Share,
) -> Result<()> {
    let Share {
        sizes,
        feeds,
        outputs,
    } = share;
    let most = block_sizes(program, &sizes);
    let widest = program
        .steps
        .iter()
        .map(|step| step.dtype.size())
        .fold(1, usize::max);
    let slot_bytes = (most.iter().product::<usize>() * widest).next_multiple_of(CACHE_LINE);
    let slot_count = slots.iter().flatten().max().map_or(0, |last| last + 1);
    let mut scratch = vec![0; slot_count * slot_bytes + CACHE_LINE];
    let padding = scratch.as_ptr().addr().wrapping_neg() % CACHE_LINE;

    // The outputs, then the slots; and for each step, which of them it writes.
    let mut buffers: Vec<&mut [u8]> = outputs.into_iter().collect();
    buffers.extend(scratch[padding..].chunks_exact_mut(slot_bytes));
    let homes = homes(program, slots)?;

    let mut block = Block {
        corner: Dims::from_elem(0, sizes.len()),
        sizes: most.clone(),
    };
    loop {
        for dim in 0..sizes.len() {
            block.sizes[dim] = most[dim].min(sizes[dim] - block.corner[dim]);
        }
        take_steps(cpu, program, &block, &feeds, &homes, &mut buffers)?;
        if !block.advance(&most, &sizes) {
            return Ok(());
        }
    }
}

impl Block {
    /// Moves the corner on by `most`, as an odometer counts. Returns false after the last block.
    fn advance(&mut self, most: &[usize], sizes: &[usize]) -> bool {
        for (dim, index) in self.corner.iter_mut().enumerate() {
            *index += most[dim];
            if *index < sizes[dim] {
                return true;
            }
            *index = 0;
        }
        false
    }
}

/// Fills a block from the fastest dimension outwards, after leaving room for a transposed input to
/// use whole cache lines.
fn block_sizes(program: &Program, sizes: &[usize]) -> Dims {
    let mut most = Dims::from_elem(1, sizes.len());
    let across = program.loads.iter().find_map(|load| {
        let strides = load.strides.as_ref()?;
        let closer = (1..sizes.len()).filter(|&dim| (1..strides[0]).contains(&strides[dim]));
        closer.min_by_key(|&dim| strides[dim])
    });
    if let Some(dim) = across {
        most[dim] = sizes[dim].min(ACROSS);
    }
    for dim in 0..sizes.len() {
        let others = most.iter().product::<usize>() / most[dim];
        most[dim] = sizes[dim].min(BLOCK / others);
    }
    most
}

/// Returns the buffer that each step writes to. The outputs come first, and then the slots.
fn homes(program: &Program, slots: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut homes = Vec::new();
    for step in 0..program.steps.len() {
        let output = program.stores.iter().position(|store| store.step == step);
        homes.push(match (output, slots.get(step)) {
            (Some(output), _) => output,
            (None, Some(Some(slot))) => program.stores.len() + slot,
            _ => bail!(Runtime, "step {step} has no slot.\nCheck `assign_slots`."),
        });
    }
    Ok(homes)
}

fn take_steps(
    cpu: Cpu,
    program: &Program,
    block: &Block,
    feeds: &[Feed<&[u8]>],
    homes: &[usize],
    buffers: &mut [&mut [u8]],
) -> Result<()> {
    let start = |strides: &[usize]| block.corner.iter().zip(strides).map(|(i, s)| i * s).sum();
    let mut count = [1];
    let mut dense = Dims::new();
    for size in &block.sizes {
        dense.push(count[0]);
        count[0] *= size;
    }
    let store_of = |step: usize| program.stores.get(homes[step]);

    for (index, step) in program.steps.iter().enumerate() {
        // Among slots alone, a block of any shape is one run of elements.
        let is_flat = store_of(index).is_none()
            && step.terms.iter().all(|&term| match term {
                Term::Load(load) => program.loads[load].strides.is_none(),
                Term::Step(step) => store_of(step).is_none(),
                Term::Number(_) => true,
            });
        let (sizes, dense) = if is_flat {
            (&count[..], &dense[..1])
        } else {
            (&block.sizes[..], &dense[..])
        };
        let place = |step: usize| match store_of(step) {
            Some(store) => (start(&store.strides), &store.strides[..]),
            None => (0, dense),
        };

        let memory = std::mem::take(&mut buffers[homes[index]]);
        let input = |&term: &Term| match term {
            Term::Number(value) => Input::Scalar(value),
            Term::Step(step) => {
                let memory = &*buffers[homes[step]];
                let (offset, strides) = place(step);
                Input::Strided(Strided {
                    memory,
                    dtype: program.steps[step].dtype,
                    offset,
                    strides,
                })
            }
            Term::Load(load) => match (feeds[load], &program.loads[load]) {
                (Feed::Number(value), _) => Input::Scalar(value),
                (Feed::Memory(memory, first), load) => {
                    let strides = load.strides.as_deref().unwrap_or_default();
                    let dtype = load.dtype;
                    let offset = first + start(strides);
                    Input::Strided(Strided {
                        memory,
                        dtype,
                        offset,
                        strides,
                    })
                }
            },
        };
        let inputs: SmallVec<[_; 3]> = step.terms.iter().map(input).collect();
        let (offset, strides) = place(index);
        let out = Strided {
            memory: &mut *memory,
            dtype: step.dtype,
            offset,
            strides,
        };
        cpu.map(Map {
            op: step.op,
            compute: step.compute,
            sizes,
            inputs: &inputs,
            out,
        })?;
        drop(inputs);
        buffers[homes[index]] = memory;
    }
    Ok(())
}
