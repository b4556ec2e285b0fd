//! What `compile` cannot fuse, for a GPU: three layers, which reduce and have a backward pass, and
//! Adam, which writes in place.
//!
//! Each layer is a custom function, as in chapter 15. A kernel cannot be differentiated, so a backward
//! pass that is itself recorded uses operators.

mod adam;
mod causal;
mod cross_entropy;
mod layer_norm;

use minitorch_kernels::cuda::{AdamStep, RowKernel};
use smallvec::SmallVec;

use crate::layout::Layout;
use crate::ops::launch::with_operand_lists;
use crate::ops::layers::shortcuts::{SHORTCUTS, Shortcuts};
use crate::{DType, Result, Tensor};

pub(crate) fn register_shortcuts() {
    SHORTCUTS.get_or_init(|| Shortcuts {
        mean_cross_entropy: || {
            RowKernel::MeanLoss
                .is_solved()
                .then_some(cross_entropy::mean_cross_entropy)
        },
        layer_norm: || {
            RowKernel::LayerNorm(0.0)
                .is_solved()
                .then_some(layer_norm::layer_norm)
        },
        causal_softmax: || {
            RowKernel::CausalSoftmax(1)
                .is_solved()
                .then_some(causal::causal_softmax)
        },
        adam: || AdamStep::is_solved().then_some(adam::adam),
    });
}

/// Runs `kernel` on as many rows as `table` has, and returns a new tensor of `sizes`.
fn run(kernel: RowKernel, table: &Tensor, inputs: &[&Tensor], sizes: &[usize]) -> Result<Tensor> {
    let inputs = inputs
        .iter()
        .map(|x| x.contiguous())
        .collect::<Result<SmallVec<[_; 4]>>>()?;
    let out = Tensor::allocate(Layout::contiguous(sizes)?, DType::F32, table.device())?;
    let inputs: SmallVec<[_; 4]> = inputs.iter().collect();
    let len = table.size(-1)?;
    with_operand_lists(&inputs, &[&out], |inputs, mut outputs| {
        kernel.run([table.numel() / len, len], inputs, outputs.remove(0))
    })?;
    Ok(out)
}
