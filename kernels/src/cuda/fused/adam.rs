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

    /// Queues the step on `len` elements of `float32`. It reads the gradient and the two averages,
    /// updates the parameter in place, and writes the new averages.
    pub fn run(
        self,
        len: usize,
        grad_mean_square: [Dense<&DeviceBuffer>; 3],
        parameter_mean_square: [Dense<&mut DeviceBuffer>; 3],
    ) -> Result<()> {
        let written = parameter_mean_square.map(
            |Dense {
                 memory,
                 dtype,
                 offset,
             }| Dense {
                memory: &*memory,
                dtype,
                offset,
            },
        );
        on_device(written[0].memory.device(), || {
            let mut pointers = [0; 6];
            for (pointer, x) in pointers
                .iter_mut()
                .zip(written.iter().chain(&grad_mean_square))
            {
                x.check(F32, &[len])?;
                *pointer = x.memory.pointer(F32, x.offset)?;
            }
            let ([a, b, c, d, e, f], grid) = (&pointers, Grid::covering(len, super::THREADS)?);
            // SAFETY: these are the kernel's parameters, and each buffer holds `len` numbers.
            unsafe { ADAM.launch(&[], grid, &[a, b, c, d, e, f, &(len as u64), &self]) }
        })
    }
}
