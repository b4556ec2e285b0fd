//! `TensorIterator`: everything that elementwise operators have in common.
//!
//! It settles the result's dtype, device, sizes and strides, and boils the operands' layouts down to
//! as few loops as possible. What is left for a kernel is the arithmetic.

mod loops;
mod output;
pub(crate) mod types;

use smallvec::SmallVec;

pub use loops::{Loops, Pace};
pub use output::check_overlap;
pub use types::{common_device, result_type};

use crate::dtype::{Category, category};
use crate::layout::Layout;
use crate::{DType, Result, Tensor, bail};

/// How an operator's dtypes follow from its inputs'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Promotion {
    /// Compute in, and return, the inputs' [`result_type`]: `add`.
    Common,
    /// The same, but integers become `float32`: `div`, `exp`.
    ToFloat,
    /// Compute in the result type, and return `bool`: `lt`.
    ToBool,
    /// Compute in, and return, this dtype: `copy_`, `where`.
    Fixed(DType),
}

impl Promotion {
    /// Returns the dtype to compute in, and the dtype of the result.
    pub fn dtypes(self, inputs: &[&Tensor]) -> Result<(DType, DType)> {
        Ok(match (self, result_type(inputs)) {
            (Self::Fixed(dtype), _) => (dtype, dtype),
            (_, None) => bail!(Value, "an elementwise operator needs at least one input."),
            (Self::ToFloat, Some(dtype)) if category(dtype) < Category::Float => {
                (DType::F32, DType::F32)
            }
            (Self::ToBool, Some(dtype)) => (dtype, DType::Bool),
            (_, Some(dtype)) => (dtype, dtype),
        })
    }
}

/// The plan of one elementwise call.
///
/// ```
/// use minitorch::iterator::{Promotion, TensorIterator};
/// use minitorch::{DType, Tensor};
///
/// let matrix = Tensor::from_slice(&[1_i64, 2, 3, 4, 5, 6], &[2, 3])?;
/// let row = Tensor::from_slice(&[0.5_f32, 1.5, 2.5], &[3])?;
/// let inputs = [&matrix, &row];
/// let iter = TensorIterator::new(&inputs, None, Promotion::Common)?;
///
/// assert_eq!(iter.output.sizes(), [2, 3]);
/// assert_eq!(iter.output.dtype(), DType::F32);
/// // The inner loop runs along a row. In the outer loop, `row` stands still.
/// assert_eq!(iter.loops.sizes[..], [3, 2]);
/// assert_eq!(iter.loops.strides[2][..], [1, 0]);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct TensorIterator<'a> {
    /// The tensors to read.
    pub inputs: &'a [&'a Tensor],
    /// The tensor to write.
    pub output: Tensor,
    /// The dtype to which the inputs are converted.
    pub common_dtype: DType,
    /// The loops, innermost first. The output's strides come first, then each input's.
    pub loops: Loops,
}

impl<'a> TensorIterator<'a> {
    /// Checks the operands and plans the loops. Without `out`, it allocates the output.
    pub fn new(
        inputs: &'a [&'a Tensor],
        out: Option<&Tensor>,
        promotion: Promotion,
    ) -> Result<Self> {
        let (common_dtype, result_dtype) = promotion.dtypes(inputs)?;
        let with_out: Option<SmallVec<[&Tensor; 4]>> =
            out.map(|out| [out].into_iter().chain(inputs.iter().copied()).collect());
        let operands = with_out.as_deref().unwrap_or(inputs);
        let device = common_device(operands)?;
        let allocate = |layout| Tensor::allocate(layout, result_dtype, device);

        if let Some(out) = out {
            check_overlap(out, inputs)?;
        }
        if let Some(layout) = output::shared_layout(operands)? {
            let loops = Loops::flat(layout.numel(), 1 + inputs.len());
            let output = match out {
                Some(out) => {
                    out.check_fits(layout.sizes(), result_dtype, device)?;
                    out.clone()
                }
                None => allocate(layout)?,
            };
            return Ok(Self {
                inputs,
                output,
                common_dtype,
                loops,
            });
        }

        let layouts: SmallVec<[&Layout; 4]> = operands.iter().map(|t| t.layout()).collect();
        let mut loops = Loops::broadcast(&layouts)?;
        let order = loops.fastest_first();
        let output = if let Some(out) = out {
            out.check_fits(&loops.sizes, result_dtype, device)?;
            out.clone()
        } else {
            let output = allocate(output::ordered_layout(&loops, &order)?)?;
            loops.strides.insert(0, output.strides().into());
            output
        };
        loops.reorder(&order);
        Ok(Self {
            inputs,
            output,
            common_dtype,
            loops: loops.coalesced(),
        })
    }
}
