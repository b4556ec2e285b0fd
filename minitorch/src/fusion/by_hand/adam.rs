//! A step of Adam in one kernel.

use minitorch_kernels::cuda::AdamStep;

use super::dense;
use crate::layout::Layout;
use crate::ops::launch::writable;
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
    {
        let (mut data, locks) = parameter
            .storage()
            .write(inputs.iter().map(Tensor::storage));
        let [mut means, mut squares] = averages.each_ref().map(|x| x.storage().write([]).0);
        AdamStep::new(betas, eps, lr, step).run(
            parameter.numel(),
            [
                dense(&locks, &inputs[0])?,
                dense(&locks, &inputs[1])?,
                dense(&locks, &inputs[2])?,
            ],
            [
                writable(&mut data, parameter)?,
                writable(&mut means, &averages[0])?,
                writable(&mut squares, &averages[1])?,
            ],
        )?;
    }
    Ok(averages)
}
