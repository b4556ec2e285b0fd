//! The operators for sliding windows that have kernels: columns, max pooling, and their gradients.

use minitorch_kernels::work::Windows;

use super::operands::{check_floating, check_matches, check_sizes, finished, widened};
use super::slide::{Motion, check_images, pair};
use crate::dispatch::Key;
use crate::dtype::{Category, category};
use crate::layout::Layout;
use crate::ops::memory_format::suggested_format;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

/// A device's part. The operands are contiguous, and of a real compute type but for the indices.
#[derive(Clone, Copy, Debug)]
pub struct WindowKernels {
    /// Copies each window to a column or, with `fold`, adds each column back to its window.
    pub unfold: fn(Windows, fold: bool, input_out: [&Tensor; 2]) -> Result<()>,
    /// Finds each window's largest element, and its index.
    pub max_pool: fn(Windows, input_indices_out: [&Tensor; 3]) -> Result<()>,
    /// Adds each element to the place that its index names.
    pub unpool: fn(Windows, input_indices_out: [&Tensor; 3]) -> Result<()>,
}

pub fn register_windows(ops: &Operators, key: Key, kernels: WindowKernels) {
    ops.implement(
        aten::im2col,
        key,
        move |(x, kernel, dilation, padding, stride)| {
            let motion = Motion::new(kernel, dilation, padding, stride);
            let windows = windows_on(x.sizes(), &motion)?;
            let batch = &x.sizes()[..x.dim() - 3];
            let sizes = [batch, &column_sizes(x.size(-3)?, windows)].concat();
            kernels.rearrange(windows, false, x, &sizes)
        },
    );
    ops.implement(
        aten::col2im,
        key,
        move |(x, output_size, kernel, dilation, padding, stride)| {
            let Some((batch @ ([] | [_]), &[rows, _])) = x.sizes().split_last_chunk() else {
                bail!(
                    Runtime,
                    "the input has sizes {:?}.\nExpected two or three.",
                    x.sizes()
                );
            };
            let [height, width] = pair("kernel_size", kernel, 1)?;
            let channels = (rows / (height * width)).max(1);
            let image = pair("output_size", output_size, 1)?;
            let sizes = [batch, &[channels], &image].concat();
            let motion = Motion::new(kernel, dilation, padding, stride);
            let windows = windows_on(&sizes, &motion)?;
            let expected = [batch, &column_sizes(channels, windows)].concat();
            check_sizes("input", x, &expected)?;
            kernels.rearrange(windows, true, x, &sizes)
        },
    );
    ops.implement(
        aten::max_pool2d_with_indices,
        key,
        move |(x, kernel, stride, padding, dilation, ceil_mode)| {
            let motion = Motion::new(kernel, dilation, padding, stride).of_a_pool(ceil_mode)?;
            kernels.pool(windows_on(x.sizes(), &motion)?, x)
        },
    );
    ops.implement(
        aten::max_pool2d_with_indices_backward,
        key,
        move |(grad, x, kernel, stride, padding, dilation, ceil_mode, indices)| {
            let motion = Motion::new(kernel, dilation, padding, stride).of_a_pool(ceil_mode)?;
            kernels.pool_backward(windows_on(x.sizes(), &motion)?, grad, x, indices)
        },
    );
}

impl WindowKernels {
    /// Meta's have nothing to do.
    pub const META: Self = Self {
        unfold: |_, _, _| Ok(()),
        max_pool: |_, _| Ok(()),
        unpool: |_, _| Ok(()),
    };

    fn rearrange(self, windows: Windows, fold: bool, x: &Tensor, to: &[usize]) -> Result<Tensor> {
        if category(x.dtype()) == Category::Complex {
            let part = |part: Tensor| self.rearrange(windows, fold, &part, to);
            let parts = [part(x.real()?)?, part(x.imag()?)?];
            return Tensor::stack_with(&parts, -1)?.view_as_complex();
        }
        let input = widened(x)?.contiguous()?;
        let out = new_beside(x, to, input.dtype())?;
        (self.unfold)(windows, fold, [&input, &out])?;
        out.to_dtype(x.dtype())
    }

    fn pool(self, windows: Windows, x: &Tensor) -> Result<(Tensor, Tensor)> {
        let dtype = x.dtype();
        ensure!(
            matches!(category(dtype), Category::Float | Category::Integer),
            NotImplemented,
            "it is not defined for {dtype}.\nExpected real numbers."
        );
        let input = widened(x)?.contiguous()?;
        let sizes = pooled_sizes(x, windows);
        let out = new_beside(x, &sizes, input.dtype())?;
        let indices = new_beside(x, &sizes, DType::I64)?;
        (self.max_pool)(windows, [&input, &indices, &out])?;
        if category(dtype) == Category::Integer && dtype != DType::U8 {
            // A window that holds only padding gets the lowest number of `dtype`, not of `int64`.
            out.clamp_with_(i64::MIN >> (64 - 8 * dtype.size()), None)?;
        }
        let format = suggested_format(x);
        let values = finished(out, dtype, format)?;
        Ok((values, finished(indices, DType::I64, format)?))
    }

    fn pool_backward(
        self,
        windows: Windows,
        grad: &Tensor,
        x: &Tensor,
        indices: &Tensor,
    ) -> Result<Tensor> {
        check_matches("gradient", grad, x)?;
        check_floating(x.dtype())?;
        check_sizes("grad_output", grad, &pooled_sizes(x, windows))?;
        check_sizes("indices", indices, grad.sizes())?;
        ensure!(
            (indices.dtype(), indices.device()) == (DType::I64, x.device()),
            Runtime,
            "the indices are {} on {}.\nExpected those that `max_pool2d_with_indices` returned.",
            indices.dtype(),
            indices.device()
        );
        let input = widened(grad)?.contiguous()?;
        let out = new_beside(x, x.sizes(), input.dtype())?;
        (self.unpool)(windows, [&input, &indices.contiguous()?, &out])?;
        finished(out, x.dtype(), suggested_format(x))
    }
}

fn windows_on(sizes: &[usize], motion: &Motion) -> Result<Windows> {
    check_images(sizes)?;
    let planes = sizes[..sizes.len() - 2].iter().product();
    Ok(Windows {
        planes,
        slides: motion.over(sizes)?,
    })
}

/// Saturating, so that columns too large to count are too large to allocate.
fn column_sizes(channels: usize, windows: Windows) -> [usize; 2] {
    let [down, across] = windows.slides;
    [
        channels.saturating_mul(down.kernel * across.kernel),
        down.count.saturating_mul(across.count),
    ]
}

fn pooled_sizes(x: &Tensor, windows: Windows) -> Vec<usize> {
    [&x.sizes()[..x.dim() - 2], &windows.pooled()[1..]].concat()
}

fn new_beside(x: &Tensor, sizes: &[usize], dtype: DType) -> Result<Tensor> {
    Tensor::allocate(Layout::contiguous(sizes)?, dtype, x.device())
}
