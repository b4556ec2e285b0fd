//! Reductions and softmax.

mod general;
#[cfg(feature = "fusion")]
mod layers;
pub mod pass;
mod softmax;
mod sum;

#[cfg(feature = "fusion")]
pub use layers::RowKernel;
pub use softmax::{SoftmaxRung, softmax};
pub use sum::SumRung;

use super::{DeviceBuffer, on_device};
use crate::Result;
use crate::work::Reduce;

/// Queues a reduction on the current stream of the output's device.
///
/// The same input gives the same bits, run after run.
pub fn reduce(work: Reduce<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check_as(work.input.dtype)?;
    // The lower rungs are left out: `rows.cu`, which stands on the fourth, outruns them.
    if SumRung::Vectors.is_solved() && SumRung::Vectors.takes(&work) {
        return SumRung::Vectors.run(work);
    }
    on_device(work.out.memory.device(), || general::run(&work))
}
