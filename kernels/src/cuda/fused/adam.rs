//! The launcher of `adam.cu`.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::cuda::kernel::source;
use crate::cuda::{DeviceBuffer, Grid, Kernel, on_device};
use crate::element::DType::F32;
use crate::work::Dense;

static ADAM: Kernel = Kernel::new(source!("fused" / "adam.cu"), "adam");

/// The numbers that all the elements share in one step of Adam.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AdamStep {
    mean_weight: f32,
    beta2: f32,
    square_weight: f32,
    root_correction: f32,
    eps: f32,
    step_size: f32,
}

impl AdamStep {
    /// Returns whether the kernel has been written.
    pub fn is_solved() -> bool {
        ADAM.is_solved()
    }

    /// Describes step number `step`, which counts from 1.
    pub fn new([beta1, beta2]: [f64; 2], eps: f64, lr: f64, step: f64) -> Self {
        let correction = |beta: f64| 1.0 - beta.powf(step);
        Self {
            mean_weight: (1.0 - beta1) as f32,
            beta2: beta2 as f32,
            square_weight: (1.0 - beta2) as f32,
            root_correction: correction(beta2).sqrt() as f32,
            eps: eps as f32,
            step_size: (lr / correction(beta1)) as f32,
        }
    }

    /// Queues the step on `len` elements of `float32`. It updates the parameter and the two
    /// averages in place.
    pub fn run(
        self,
        len: usize,
        grad: &Dense<&DeviceBuffer>,
        [parameter, mean, square]: [&Dense<&mut DeviceBuffer>; 3],
    ) -> Result<()> {
        on_device(parameter.memory.device(), || {
            let written = |x: &Dense<&mut DeviceBuffer>| {
                x.check(F32, &[len])?;
                x.memory.pointer(F32, x.offset)
            };
            let parameter = &written(parameter)?;
            let mean = &written(mean)?;
            let square = &written(square)?;
            grad.check(F32, &[len])?;
            let grad = &grad.memory.pointer(F32, grad.offset)?;
            let grid = Grid::covering(len, super::THREADS)?;
            let len = &(len as u64);
            // SAFETY: these are the kernel's parameters, and each buffer holds `len` numbers. A
            // thread reads and writes only its own element of the averages.
            unsafe {
                ADAM.launch(
                    &[],
                    grid,
                    &[parameter, mean, square, grad, mean, square, len, &self],
                )
            }
        })
    }
}
