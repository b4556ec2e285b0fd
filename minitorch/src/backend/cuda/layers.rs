//! The layers that are fused by hand, with a block for each row.
//!
//! Each kernel is an optional exercise, and overrides the composite one once it is written. The
//! kernels take `float32`, so half precision is converted on the way in and out.

use minitorch_kernels::cuda::RowKernel;
use smallvec::SmallVec;

use crate::dispatch::Key;
use crate::layout::Layout;
use crate::ops::launch::with_operand_lists;
use crate::ops::layers::classes::count_classes;
use crate::ops::layers::norm::LayerNorm;
use crate::ops::layers::{mean_cross_entropy, norm_backward};
use crate::ops::{Operators, aten};
use crate::{DType, Device, MemoryFormat, Result, Tensor};

/// One block adds up all the losses, so beyond this many the composite kernel is faster.
const MAX_EXAMPLES: usize = 1 << 16;

pub(super) fn register(ops: &Operators) {
    if RowKernel::MeanLoss(0).is_solved() {
        register_cross_entropy(ops);
    }
    if RowKernel::LayerNormBackward.is_solved() {
        register_layer_norm(ops);
    }
    if RowKernel::CausalSoftmax(1).is_solved() {
        register_causal_softmax(ops);
    }
}

fn register_cross_entropy(ops: &Operators) {
    ops.specialize(
        aten::_cross_entropy,
        Key::Cuda,
        |(scores, classes, ignored)| {
            mean_cross_entropy::check_operands(scores, classes)?;
            let Some(table) = Table::of(scores, &[classes]) else {
                return Ok(None);
            };
            if table.rows > MAX_EXAMPLES {
                return Ok(None);
            }
            count_classes(classes, table.len, ignored)?;
            let summarize = RowKernel::SummarizeScores(ignored);
            let [losses, largest, log_sum] =
                table.run(summarize, &[scores, classes], [classes.sizes(); 3])?;
            let [loss, count] =
                table.run(RowKernel::MeanLoss(ignored), &[&losses, classes], [&[]; 2])?;
            Ok(Some((
                loss.to_dtype(scores.dtype())?,
                largest,
                log_sum,
                count,
            )))
        },
    );
    ops.specialize(
        aten::_cross_entropy_backward,
        Key::Cuda,
        |(grad, scores, classes, largest, log_sum, count, ignored)| {
            mean_cross_entropy::check_operands(scores, classes)?;
            mean_cross_entropy::check_saved(scores, grad, [largest, log_sum], count)?;
            let inputs = [grad, scores, classes, largest, log_sum, count];
            let Some(table) = Table::of(scores, &inputs) else {
                return Ok(None);
            };
            let kernel = RowKernel::MeanLossBackward(ignored);
            let [grad_scores] = table.run(kernel, &inputs, [scores.sizes()])?;
            grad_scores.to_dtype(scores.dtype()).map(Some)
        },
    );
}

fn register_layer_norm(ops: &Operators) {
    ops.specialize(
        aten::native_layer_norm,
        Key::Cuda,
        |(x, shape, weight, bias, eps)| {
            let layer = LayerNorm::new(x, shape, weight, bias)?;
            let Some(table) = Table::with_sizes(x, layer.rows_and_len(), &[]) else {
                return Ok(None);
            };
            let inputs = [x, &table.row_or(weight, 1)?, &table.row_or(bias, 0)?];
            let statistics = layer.statistics_sizes();
            let sizes = [x.sizes(), &statistics, &statistics];
            let [y, mean, rstd] = table.run(RowKernel::LayerNorm(eps as f32), &inputs, sizes)?;
            Ok(Some((y.to_dtype(x.dtype())?, mean, rstd)))
        },
    );
    ops.specialize(
        aten::native_layer_norm_backward,
        Key::Cuda,
        |(grad, x, shape, mean, rstd, weight, bias, output_mask)| {
            let layer = LayerNorm::new(x, shape, weight, bias)?;
            norm_backward::check_operands(&layer, grad, [mean, rstd], output_mask)?;
            let sizes = layer.rows_and_len();
            let Some(table) = Table::with_sizes(x, sizes, &[grad, mean, rstd]) else {
                return Ok(None);
            };
            let grad = grad.to_dtype(DType::F32)?.reshape(sizes)?;
            let inputs = [&grad, x, mean, rstd, &table.row_or(weight, 1)?];
            let [grad_x, weight_terms] =
                table.run(RowKernel::LayerNormBackward, &inputs, [&sizes; 2])?;
            norm_backward::gradients(
                &layer,
                output_mask,
                &grad,
                || Ok(grad_x),
                || Ok(weight_terms),
            )
            .map(Some)
        },
    );
}

fn register_causal_softmax(ops: &Operators) {
    ops.specialize(aten::_causal_softmax, Key::Cuda, |scores| {
        let Some(table) = Table::of(scores, &[]) else {
            return Ok(None);
        };
        let kernel = RowKernel::CausalSoftmax(scores.size(-2)? as u64);
        let [weights] = table.run(kernel, &[scores], [scores.sizes()])?;
        weights.to_dtype(scores.dtype()).map(Some)
    });
    ops.specialize(
        aten::_causal_softmax_backward,
        Key::Cuda,
        |(grad, weights)| {
            let is_alike = grad.sizes() == weights.sizes() && grad.dtype() == weights.dtype();
            let Some(table) = Table::of(weights, &[grad]).filter(|_| is_alike) else {
                return Ok(None);
            };
            let kernel = RowKernel::CausalSoftmaxBackward(weights.size(-2)? as u64);
            let [grad_scores] = table.run(kernel, &[weights, grad], [weights.sizes()])?;
            grad_scores.to_dtype(weights.dtype()).map(Some)
        },
    );
}

/// The rows that a kernel works on.
struct Table {
    rows: usize,
    len: usize,
    device: Device,
}

impl Table {
    /// Like [`with_sizes`](Self::with_sizes), for rows along the last of two or more dimensions.
    fn of(x: &Tensor, others: &[&Tensor]) -> Option<Self> {
        let &[.., _, len] = x.sizes() else {
            return None;
        };
        Self::with_sizes(x, [x.numel().checked_div(len)?, len], others)
    }

    /// Returns `None` unless the kernels take the dtype and size of `x`, and `others` are beside it.
    fn with_sizes(x: &Tensor, [rows, len]: [usize; 2], others: &[&Tensor]) -> Option<Self> {
        let device = x.device();
        let suits_kernels = x.dtype().compute_type() == DType::F32
            && (1..i32::MAX as usize).contains(&x.numel())
            && others.iter().all(|other| other.device() == device);
        suits_kernels.then_some(Self { rows, len, device })
    }

    /// Returns `row` or, in place of a missing one, a row that is full of `value`.
    fn row_or(&self, row: Option<&Tensor>, value: i32) -> Result<Tensor> {
        match row {
            Some(row) => Ok(row.clone()),
            None => Tensor::full_with([self.len], value, DType::F32, self.device),
        }
    }

    /// Runs `kernel`, and returns its outputs, which are `float32` and have these `sizes`.
    fn run<const N: usize>(
        &self,
        kernel: RowKernel,
        inputs: &[&Tensor],
        sizes: [&[usize]; N],
    ) -> Result<[Tensor; N]> {
        let mut prepared = SmallVec::<[Tensor; 6]>::new();
        for input in inputs {
            prepared.push(match input.dtype() {
                DType::F32 | DType::I64 => input.contiguous()?,
                _ => input
                    .to_copy_options()
                    .dtype(DType::F32)
                    .memory_format(MemoryFormat::Contiguous)
                    .call()?,
            });
        }
        let mut outputs = SmallVec::<[Tensor; 3]>::new();
        for sizes in sizes {
            let layout = Layout::contiguous(sizes)?;
            outputs.push(Tensor::allocate(layout, DType::F32, self.device)?);
        }
        let read: SmallVec<[_; 6]> = prepared.iter().collect();
        let written: SmallVec<[_; 3]> = outputs.iter().collect();
        with_operand_lists(&read, &written, |read, written| {
            kernel.run([self.rows, self.len], read, &written)
        })?;
        Ok(std::array::from_fn(|i| outputs[i].clone()))
    }
}
