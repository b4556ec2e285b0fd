//! A step of Adam in one kernel.

use minitorch_kernels::cuda::AdamStep;

use crate::layout::Layout;
use crate::ops::launch::with_operands;
use crate::ops::layers::shortcuts::AdamSettings;
use crate::{DType, Result, Tensor};

/// The averages go to new tensors, which no other thread can be waiting to lock.
pub(super) fn adam(tensors: [&Tensor; 4], settings: AdamSettings) -> Result<[Tensor; 2]> {
    let (
        [parameter, grad, mean, square],
        AdamSettings {
            betas,
            eps,
            lr,
            step,
        },
    ) = (tensors, settings);
    let inputs = [grad.contiguous()?, mean.contiguous()?, square.contiguous()?];
    let layout = Layout::contiguous(parameter.sizes())?;
    let fresh = || Tensor::allocate(layout.clone(), DType::F32, parameter.device());
    let averages = [fresh()?, fresh()?];
    let outputs = [parameter, &averages[0], &averages[1]];
    with_operands(inputs.each_ref(), outputs, |inputs, outputs| {
        AdamStep::new(betas, eps, lr, step).run(parameter.numel(), inputs, outputs)
    })?;
    Ok(averages)
}
