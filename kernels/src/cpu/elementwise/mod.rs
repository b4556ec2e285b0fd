//! Elementwise kernels.
//!
//! [`map`] gives each thread a share of the output and walks it tile by tile. An operand that is
//! contiguous and of the compute type is used where it lies; any other passes through a small
//! buffer, by [`convert`]. So [`vector_loop`] sees nothing but slices of one type.

mod activations;
mod arithmetic;
mod convert;
mod division;
mod elementary;
mod exp;
mod functions;
mod operand;
mod scalar_functions;
#[cfg(feature = "long-tail")]
mod special;
mod tiles;
mod vector_loop;

use smallvec::SmallVec;

pub use convert::{cast_element, convert};
pub use exp::exp;
pub use functions::relu;
pub use vector_loop::vector_loop;

use self::functions::Function;
use self::operand::{Layout, Source};
use self::tiles::Job;
use super::Cpu;
use super::bytes::element_bytes;
use super::simd::outgrows_the_caches;
use super::threads::{GRAIN, Items};
use crate::Result;
use crate::work::{Input, Map, MapOp};

/// No function has more inputs.
const MAX_INPUTS: usize = 3;

/// Fewer elements than this repay neither fetching ahead nor writing past the caches.
const LARGE: usize = 1 << 21;

/// A slice of the compute type for each input, and empty ones after those.
type Inputs<'a> = [&'a [u8]; MAX_INPUTS];

/// Carries out elementwise work.
pub fn map(work: Map<&[u8], &mut [u8]>) -> Result<()> {
    Cpu::current().map(work)
}

impl Cpu {
    /// Does what [`map`] does, with this much of the processor.
    pub fn map(self, work: Map<&[u8], &mut [u8]>) -> Result<()> {
        let count = work.check()?;
        let Map {
            op,
            compute,
            sizes,
            inputs,
            out,
        } = work;
        let function = Function {
            level: self.level,
            op,
            compute,
        };
        let layout = Layout {
            dtype: out.dtype,
            strides: out.strides,
        };
        let mut sources = [Source::Output; MAX_INPUTS];
        for (source, input) in sources.iter_mut().zip(inputs) {
            *source = match input {
                Input::Output => Source::Output,
                Input::Scalar(value) => Source::Scalar(value),
                Input::Strided(input) => Source::Memory(
                    &input.memory[element_bytes(input.memory, input.dtype, input.offset)?],
                    Layout {
                        dtype: input.dtype,
                        strides: input.strides,
                    },
                ),
            };
        }
        let range = element_bytes(out.memory, out.dtype, out.offset)?;
        let out = &mut out.memory[range];

        // For a small tensor, planning the tiles would take longer than the work.
        let is_slice = |layout: Layout| layout.dtype == compute && layout.strides == [1];
        if (1..2 * GRAIN).contains(&count) && is_slice(layout) {
            let nbytes = count * compute.size();
            let mut slices: Inputs = [&[]; _];
            let mut found = 0;
            while let Some(&Source::Memory(bytes, layout)) = sources.get(found)
                && is_slice(layout)
            {
                slices[found] = &bytes[..nbytes];
                found += 1;
            }
            if found == inputs.len() && function.apply(slices, &mut out[..nbytes]) {
                return Ok(());
            }
        }

        let function = if matches!(op, MapOp::Copy) {
            None
        } else {
            Some(function.checked()?)
        };
        if count == 0 {
            return Ok(());
        }
        let level = self.level;
        let nbytes = count * layout.dtype.size();
        // The output shares the caches with an input.
        let is_large = count >= LARGE && outgrows_the_caches(nbytes.saturating_mul(2));
        let is_streamed = is_large
            && outgrows_the_caches(nbytes)
            && !inputs.iter().any(|input| matches!(input, Input::Output));
        let job = Job {
            level,
            function,
            sources: &sources[..inputs.len()],
            layout,
            is_large,
            is_streamed,
        };
        let outermost = if count < 2 * GRAIN {
            None
        } else {
            outermost(sizes, layout.strides)
        };
        let Some(dim) = outermost else {
            job.run_checked(sizes, out);
            return Ok(());
        };
        let step = layout.strides[dim] * layout.dtype.size();
        let items = Items {
            len: sizes[dim],
            step,
            cost: count / sizes[dim],
        };
        self.for_each_share(items, out, &|share, out| {
            let mut sizes = SmallVec::<[usize; 8]>::from_slice(sizes);
            sizes[dim] = share.len();
            let sources = sources.map(|source| source.skip(dim, share.start));
            let sources = &sources[..inputs.len()];
            Job { sources, ..job }.run_checked(&sizes, out);
        });
        Ok(())
    }
}

/// Finds the dimension with the largest stride. If each stride steps over all the smaller ones,
/// cutting along it cuts the memory into separate slices. If not, the output may overlap itself:
/// there is no answer, and one thread does the work.
fn outermost(sizes: &[usize], strides: &[usize]) -> Option<usize> {
    let mut dims: SmallVec<[usize; 8]> = (0..sizes.len()).filter(|&dim| sizes[dim] > 1).collect();
    dims.sort_unstable_by_key(|&dim| strides[dim]);
    let mut reach = 0;
    for &dim in &dims {
        if strides[dim] <= reach {
            return None;
        }
        reach += (sizes[dim] - 1) * strides[dim];
    }
    dims.pop()
}
