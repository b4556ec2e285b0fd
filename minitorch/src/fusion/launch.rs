//! Reaching a back end's code generator, through the dispatcher.

use std::sync::{Arc, LazyLock};

use minitorch_kernels::cuda::FusedKernel;

use crate::dispatch::{Key, Operator, Value, excluding};
use crate::ops::generated;
use crate::{Device, Result, Tensor, dispatcher};

static LAUNCH: LazyLock<Arc<Operator>> = LazyLock::new(|| {
    dispatcher()
        .find(generated::NAME)
        .expect("the registry defines it")
});

/// Returns whether the device's back end can run a fused kernel.
pub(super) fn has_code_generator(device: Device) -> bool {
    LAUNCH.has_kernel_for(Key::backend(device))
}

/// Fills `outputs`, one for each of the kernel's stores, from `inputs`, one for each of its loads.
pub(super) fn launch(kernel: &FusedKernel, inputs: &[Tensor], outputs: &[Tensor]) -> Result<()> {
    let args = [
        Value::Capsule(kernel),
        Value::Tensors(inputs),
        Value::Tensors(outputs),
    ];
    // An input may require grad, but the trace has shown that none of these calls is recorded.
    excluding(Key::Autograd, || LAUNCH.call(&args))?;
    Ok(())
}
