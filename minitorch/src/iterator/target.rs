//! The two ways to arrive at an output and the loops that fill it.

use smallvec::SmallVec;

use super::{Loops, ordered_layout};
use crate::layout::{Dims, Layout};
use crate::{DType, Device, Result, Tensor};

/// Where the result of an elementwise call is to go.
///
/// Both plans choose the output in the same way. If `out` is given, it must pass
/// [`Tensor::check_fits`] for the result's sizes, `dtype` and `device`, and the output is another
/// handle to it. Otherwise the output is [allocated](Tensor::allocate) with that dtype and device.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The tensor that the caller gave for the result, if any.
    pub out: Option<&'a Tensor>,
    /// The dtype of the result.
    pub dtype: DType,
    /// The device of the result.
    pub device: Device,
}

impl Target<'_> {
    /// Returns the [output](Target) and the loops for operands that share `layout`.
    ///
    /// A new output has that layout. There is one loop over all the elements, even if there are none
    /// or one. In it the output and each of the `input_count` inputs have the stride 1.
    pub fn plan_flat(self, layout: Layout, input_count: usize) -> Result<(Tensor, Loops)> {
        // exercise: tensor-iterator/flat-plan
        let mut loops = Loops {
            sizes: Dims::from_slice(&[layout.numel()]),
            strides: SmallVec::new(),
        };
        for _ in 0..1 + input_count {
            loops.strides.push(Dims::from_slice(&[1]));
        }
        let output = match self.out {
            Some(out) => {
                out.check_fits(layout.sizes(), self.dtype, self.device)?;
                out.clone()
            }
            None => Tensor::allocate(layout, self.dtype, self.device)?,
        };
        Ok((output, loops))
        // end exercise
    }

    /// Returns the [output](Target) and the loops for operands with any layouts. If `out` is given,
    /// it is the first of `operands` too.
    ///
    /// The operands are broadcast, and they decide the order of the loops. A new output has the
    /// [`ordered_layout`] for that order. The loops come back fastest first and coalesced, with the
    /// output's strides before the inputs'.
    pub fn plan_strided(self, operands: &[&Tensor]) -> Result<(Tensor, Loops)> {
        // exercise: tensor-iterator/strided-plan
        let layouts: SmallVec<[&Layout; 4]> = operands.iter().map(|x| x.layout()).collect();
        let mut loops = Loops::broadcast(&layouts)?;
        let order = loops.fastest_first();
        let output = match self.out {
            Some(out) => {
                out.check_fits(&loops.sizes, self.dtype, self.device)?;
                out.clone()
            }
            None => {
                let layout = ordered_layout(&loops, &order)?;
                loops.strides.insert(0, layout.strides().into());
                Tensor::allocate(layout, self.dtype, self.device)?
            }
        };
        loops.reorder(&order);
        Ok((output, loops.coalesced()))
        // end exercise
    }
}
