//! Layers that reduce along rows, each fused by hand into a kernel or two.

use smallvec::SmallVec;

use crate::cuda::kernel::source;
use crate::cuda::{Argument, DeviceBuffer, Grid, Kernel, on_device};
use crate::element::DType::{self, F32, I64};
use crate::work::Dense;
use crate::{Result, ensure};

/// Returns the kernel `$name` of `$file`.
macro_rules! kernel {
    ($file:literal $name:ident) => {{
        static KERNEL: Kernel = Kernel::new(
            source!("reduce" / $file, "block.cuh", "ops.cuh", "row.cuh"),
            stringify!($name),
        );
        &KERNEL
    }};
}

/// A thread is worth starting for this many elements of a row.
const PER_THREAD: usize = 8;

/// A kernel for `rows` rows of `len` numbers. Classes are `int64`, and all else is `float32`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum RowKernel {
    /// From scores and classes to `[rows + 1, 3]` summaries. Examples of this class are left out.
    SummarizeScores(i64),
    /// From summaries to the mean cross-entropy.
    MeanLoss,
    /// From scores, classes, summaries and the loss's gradient to that of the scores.
    MeanLossBackward(i64),
    /// From the input, weight and bias to the result, with this `eps`.
    LayerNorm(f32),
    /// From the input, weight and result's gradient to `[2, rows, len]`: the input's gradient, and
    /// each row's share in the weight's.
    LayerNormBackward(f32),
    /// From scores to shares, in tables of this many queries.
    CausalSoftmax(u64),
    /// From shares and their gradient to that of the scores.
    CausalSoftmaxBackward(u64),
}

impl RowKernel {
    /// Returns whether the exercises that this kernel stands on have been written.
    pub fn is_solved(self) -> bool {
        self.kernel().is_solved()
    }

    fn kernel(self) -> &'static Kernel {
        match self {
            Self::SummarizeScores(_) => kernel!("cross_entropy.cu" summarize_scores),
            Self::MeanLoss => kernel!("cross_entropy.cu" mean_loss),
            Self::MeanLossBackward(_) => kernel!("cross_entropy.cu" mean_loss_backward),
            Self::LayerNorm(_) => kernel!("layer_norm.cu" layer_norm),
            Self::LayerNormBackward(_) => kernel!("layer_norm.cu" layer_norm_backward),
            Self::CausalSoftmax(_) => kernel!("causal.cu" causal_softmax),
            Self::CausalSoftmaxBackward(_) => kernel!("causal.cu" causal_softmax_backward),
        }
    }

    /// Queues the kernel on the current stream of the output's device.
    pub fn run(
        self,
        [rows, len]: [usize; 2],
        inputs: &[Dense<&DeviceBuffer>],
        out: Dense<&mut DeviceBuffer>,
    ) -> Result<()> {
        ensure!(
            (1..i32::MAX as usize).contains(&rows)
                && len > 0
                && !matches!(
                    self,
                    Self::CausalSoftmax(0) | Self::CausalSoftmaxBackward(0)
                ),
            Value,
            "{self:?} cannot take {rows} rows of {len}.\nExpected no size of 0, and under 2^31 rows."
        );
        let (table, row, one) = ((F32, rows.saturating_mul(len)), (F32, len), (F32, 1));
        let (classes, summaries) = ((I64, rows), (F32, 3 * (rows + 1)));
        let launch = |blocks, operands: &[(DType, usize)], last: Option<&dyn Argument>| {
            let width = if matches!(self, Self::MeanLoss) {
                rows
            } else {
                len
            };
            let threads = width.div_ceil(PER_THREAD).min(1024).next_multiple_of(32) as u32;
            let grid = Grid::tiling([blocks, 1], [1, 1], [threads, 1])?;
            let out = Dense {
                memory: &*out.memory,
                dtype: out.dtype,
                offset: out.offset,
            };
            let (given, sizes) = (inputs.len(), [rows as u64, len as u64]);
            ensure!(
                given + 1 == operands.len(),
                Value,
                "{self:?} cannot take {given} inputs."
            );
            on_device(out.memory.device(), || {
                let mut words = SmallVec::<[u64; 8]>::new();
                for (operand, &(dtype, count)) in [&out].into_iter().chain(inputs).zip(operands) {
                    operand.check(dtype, &[count])?;
                    words.push(operand.memory.pointer(dtype, operand.offset)?);
                }
                let words = words.iter().chain(&sizes).map(|word| word as &dyn Argument);
                let arguments: SmallVec<[_; 8]> = words.chain(last).collect();
                // SAFETY: each kernel takes its output, its inputs, the two sizes and its variant's
                // number. It stays within the counts below, which were just checked.
                unsafe { self.kernel().launch(&[], grid, &arguments) }
            })
        };
        match &self {
            Self::SummarizeScores(ignored) => {
                launch(rows + 1, &[summaries, table, classes], Some(ignored))
            }
            Self::MeanLoss => launch(1, &[one, summaries], None),
            Self::MeanLossBackward(ignored) => launch(
                rows,
                &[table, table, classes, summaries, one],
                Some(ignored),
            ),
            Self::LayerNorm(eps) => launch(rows, &[table, table, row, row], Some(eps)),
            Self::LayerNormBackward(eps) => launch(
                rows,
                &[(F32, table.1.saturating_mul(2)), table, row, table],
                Some(eps),
            ),
            Self::CausalSoftmax(queries) => launch(rows, &[table; 2], Some(queries)),
            Self::CausalSoftmaxBackward(queries) => launch(rows, &[table; 3], Some(queries)),
        }
    }
}
