//! A step of Adam in one kernel.

use minitorch_kernels::cuda::AdamStep;

use crate::dispatch::Key;
use crate::ops::adam::{AdamCall, AdamOptions, AdamState, Decay};
use crate::ops::launch::with_operands;
use crate::ops::{Operators, aten};
use crate::{DType, Result};

pub(super) fn register(ops: &Operators) {
    if !AdamStep::is_solved() {
        return;
    }
    ops.specialize(aten::_fused_adam_, Key::Cuda, |args| {
        run(&AdamCall::new(args)?, Decay::Coupled)
    });
    ops.specialize(aten::_fused_adamw_, Key::Cuda, |args| {
        run(&AdamCall::new(args)?, Decay::Decoupled)
    });
}

fn run(call: &AdamCall, decay: Decay) -> Result<Option<()>> {
    if !call.states.iter().all(suits_kernel) {
        return Ok(None);
    }
    call.run(decay, kernel).map(Some)
}

/// The kernel has no AMSGrad, and takes contiguous `float32` tensors in four different storages.
fn suits_kernel(state: &AdamState) -> bool {
    let parameter = &state.parameter;
    let storages = [parameter, &state.mean, &state.square, &state.grad].map(|x| x.storage());
    let is_apart = |i: usize| {
        !storages[..i]
            .iter()
            .any(|other| other.overlaps(storages[i]))
    };
    state.max_square.is_none()
        && Key::backend(parameter.device()) == Key::Cuda
        && parameter.dtype().compute_type() == DType::F32
        && (1..i32::MAX as usize).contains(&parameter.numel())
        && state.written().all(|x| x.is_contiguous())
        && (0..storages.len()).all(is_apart)
}

fn kernel(state: &AdamState, options: &AdamOptions) -> Result<()> {
    let step = AdamStep::new(options.betas, options.eps, options.lr, state.step);
    let grad = state.grad.contiguous()?;
    let written = [&state.parameter, &state.mean, &state.square];
    with_operands([&grad], written, |[grad], written| {
        step.run(state.parameter.numel(), &grad, written.each_ref())
    })
}
