//! `TensorIterator`: everything that elementwise operators have in common.
//!
//! It settles the result's dtype, device, sizes and strides, and boils the operands' layouts down to
//! as few loops as possible. What is left for a kernel is the arithmetic.

mod loops;
mod output;
mod target;
pub(crate) mod types;

use smallvec::SmallVec;

pub use loops::{Loops, Pace};
pub use output::{check_overlap, ordered_layout, shared_layout};
pub use target::Target;
pub use types::{common_device, overrule, result_type};

use crate::dtype::{Category, category};
use crate::{DType, Error, ErrorKind, Result, Tensor};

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
    /// Returns the dtype to compute in, and the dtype of the result, as each variant describes.
    ///
    /// `ToFloat` treats `bool` as it treats integers, and leaves floating-point and complex dtypes
    /// alone. `Fixed` needs no inputs. For the others, no inputs are the error `no_inputs()`.
    pub fn dtypes(self, inputs: &[&Tensor]) -> Result<(DType, DType)> {
        // exercise: tensor-iterator/promotion
        if let Self::Fixed(dtype) = self {
            return Ok((dtype, dtype));
        }
        let common = result_type(inputs).ok_or_else(no_inputs)?;
        Ok(match self {
            Self::ToFloat if category(common) < Category::Float => (DType::F32, DType::F32),
            Self::ToBool => (common, DType::Bool),
            _ => (common, common),
        })
        // end exercise
    }
}

fn no_inputs() -> Error {
    let message = "an elementwise operator needs at least one input.";
    Error::new(ErrorKind::Value, message.to_owned())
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
    ///
    /// The *operands* are `out`, if there is one, and then the inputs. The dtypes come from
    /// `promotion` and the inputs alone. The device is the operands' [`common_device`]. A given `out`
    /// must pass [`check_overlap`].
    ///
    /// If the operands have a [`shared_layout`], the output and the loops come from
    /// [`Target::plan_flat`], and otherwise from [`Target::plan_strided`].
    pub fn new(
        inputs: &'a [&'a Tensor],
        out: Option<&Tensor>,
        promotion: Promotion,
    ) -> Result<Self> {
        // exercise: tensor-iterator/new
        let (common_dtype, result_dtype) = promotion.dtypes(inputs)?;
        let mut operands: SmallVec<[&Tensor; 4]> = SmallVec::new();
        operands.extend(out);
        operands.extend_from_slice(inputs);
        let target = Target {
            out,
            dtype: result_dtype,
            device: common_device(&operands)?,
        };
        if let Some(out) = out {
            check_overlap(out, inputs)?;
        }
        let (output, loops) = match shared_layout(&operands)? {
            Some(layout) => target.plan_flat(layout, inputs.len())?,
            None => target.plan_strided(&operands)?,
        };
        Ok(Self {
            inputs,
            output,
            common_dtype,
            loops,
        })
        // end exercise
    }
}
