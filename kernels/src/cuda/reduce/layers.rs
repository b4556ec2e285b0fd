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
///
/// Each variant lists the kernel's inputs, and after the arrow its outputs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum RowKernel {
    /// `scores, classes -> losses, largest, log_sum`. Examples of this class are left out.
    SummarizeScores(i64),
    /// `losses, classes -> mean, count`. Examples of this class are not counted.
    MeanLoss(i64),
    /// `grad, scores, classes, largest, log_sum, count -> grad_scores`, with the same class.
    MeanLossBackward(i64),
    /// `x, weight, bias -> y, mean, rstd`, with this `eps`.
    LayerNorm(f32),
    /// `grad, x, mean, rstd, weight -> grad_x, weight_terms`. The rows of `weight_terms` add up to
    /// the weight's gradient.
    LayerNormBackward,
    /// `scores -> weights`, in tables of this many queries.
    CausalSoftmax(u64),
    /// `weights, grad -> grad_scores`, in tables of this many queries.
    CausalSoftmaxBackward(u64),
}

/// The dtype of an operand, and how many elements it has.
type Extent = (DType, usize);

impl RowKernel {
    /// Returns whether the exercises that this kernel stands on have been written.
    pub fn is_solved(self) -> bool {
        self.kernel().is_solved()
    }

    fn kernel(self) -> &'static Kernel {
        match self {
            Self::SummarizeScores(_) => kernel!("cross_entropy.cu" summarize_scores),
            Self::MeanLoss(_) => kernel!("cross_entropy.cu" mean_loss),
            Self::MeanLossBackward(_) => kernel!("cross_entropy.cu" mean_loss_backward),
            Self::LayerNorm(_) => kernel!("layer_norm.cu" layer_norm),
            Self::LayerNormBackward => kernel!("layer_norm.cu" layer_norm_backward),
            Self::CausalSoftmax(_) => kernel!("causal.cu" causal_softmax),
            Self::CausalSoftmaxBackward(_) => kernel!("causal.cu" causal_softmax_backward),
        }
    }

    /// Returns what the kernel expects of its outputs, and then of its inputs.
    fn extents(self, rows: usize, len: usize) -> SmallVec<[Extent; 7]> {
        let table = (F32, rows.saturating_mul(len));
        let row = (F32, len);
        let column = (F32, rows);
        let classes = (I64, rows);
        let one = (F32, 1);
        let extents: &[Extent] = match self {
            Self::SummarizeScores(_) => &[column, column, column, table, classes],
            Self::MeanLoss(_) => &[one, one, column, classes],
            Self::MeanLossBackward(_) => &[table, one, table, classes, column, column, one],
            Self::LayerNorm(_) => &[table, column, column, table, row, row],
            Self::LayerNormBackward => &[table, table, table, table, column, column, row],
            Self::CausalSoftmax(_) => &[table; 2],
            Self::CausalSoftmaxBackward(_) => &[table; 3],
        };
        extents.into()
    }

    fn output_count(self) -> usize {
        match self {
            Self::SummarizeScores(_) | Self::LayerNorm(_) => 3,
            Self::MeanLoss(_) | Self::LayerNormBackward => 2,
            _ => 1,
        }
    }

    /// Returns the kernel's last parameter, which is the variant's number.
    fn number(&self) -> Option<&dyn Argument> {
        match self {
            Self::SummarizeScores(ignored)
            | Self::MeanLoss(ignored)
            | Self::MeanLossBackward(ignored) => Some(ignored),
            Self::LayerNorm(eps) => Some(eps),
            Self::LayerNormBackward => None,
            Self::CausalSoftmax(queries) | Self::CausalSoftmaxBackward(queries) => Some(queries),
        }
    }

    fn grid(self, rows: usize, len: usize) -> Result<Grid> {
        let (blocks, width) = match self {
            Self::MeanLoss(_) => (1, rows),
            _ => (rows, len),
        };
        let threads = width.div_ceil(PER_THREAD).min(1024).next_multiple_of(32);
        Grid::tiling([blocks, 1], [1, 1], [threads as u32, 1])
    }

    /// Queues the kernel on the current stream of the outputs' device.
    pub fn run(
        self,
        [rows, len]: [usize; 2],
        inputs: &[Dense<&DeviceBuffer>],
        outputs: &[Dense<&mut DeviceBuffer>],
    ) -> Result<()> {
        let has_no_query = matches!(
            self,
            Self::CausalSoftmax(0) | Self::CausalSoftmaxBackward(0)
        );
        ensure!(
            (1..i32::MAX as usize).contains(&rows) && len > 0 && !has_no_query,
            Value,
            "{self:?} cannot take {rows} rows of {len}.\nExpected no size of 0, and under 2^31 rows."
        );
        let extents = self.extents(rows, len);
        let (output_extents, input_extents) = extents.split_at(self.output_count());
        ensure!(
            inputs.len() == input_extents.len() && outputs.len() == output_extents.len(),
            Value,
            "{self:?} got {} inputs and {} outputs.\nExpected {} and {}.",
            inputs.len(),
            outputs.len(),
            input_extents.len(),
            output_extents.len()
        );
        on_device(outputs[0].memory.device(), || {
            let mut words = SmallVec::<[u64; 9]>::new();
            for (output, &(dtype, count)) in outputs.iter().zip(output_extents) {
                output.check(dtype, &[count])?;
                words.push(output.memory.pointer(dtype, output.offset)?);
            }
            for (input, &(dtype, count)) in inputs.iter().zip(input_extents) {
                input.check(dtype, &[count])?;
                words.push(input.memory.pointer(dtype, input.offset)?);
            }
            words.extend([rows as u64, len as u64]);
            let words = words.iter().map(|word| word as &dyn Argument);
            let arguments: SmallVec<[_; 10]> = words.chain(self.number()).collect();
            // SAFETY: each kernel takes its outputs, its inputs, the two sizes and its variant's
            // number. It stays within its `extents`, which were just checked.
            unsafe { self.kernel().launch(&[], self.grid(rows, len)?, &arguments) }
        })
    }
}
