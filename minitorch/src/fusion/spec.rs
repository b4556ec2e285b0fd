//! A graph's values, and what is known of each.

use crate::dtype::round_to;
use crate::layout::Layout;
use crate::storage::{Storage, fake_mode};
use crate::tensor::MathBits;
use crate::{DType, Device, Result, Tensor};

/// A value's index in [`Graph::values`](super::Graph::values). It prints as `%3`.
///
/// A value is a tensor *at one time*. A call that writes to a tensor has a new value as its result.
pub type ValueId = usize;

/// All that tracing can see of a tensor, which is all but its elements.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spec {
    /// Its sizes, strides and offset.
    pub layout: Layout,
    /// The type of its elements.
    pub dtype: DType,
    /// Where they are.
    pub device: Device,
    /// Whether autograd follows it.
    pub requires_grad: bool,
    /// Whether it stands for a plain number, and so counts for less in type promotion.
    pub is_wrapped_number: bool,
    pub(super) math_bits: MathBits,
}

impl Spec {
    /// Describes a tensor.
    pub fn of(x: &Tensor) -> Self {
        Self {
            layout: x.layout().clone(),
            dtype: x.dtype(),
            device: x.device(),
            requires_grad: x.requires_grad(),
            is_wrapped_number: x.is_wrapped_number(),
            math_bits: x.math_bits(),
        }
    }

    /// Returns whether kernels take it as a number, as they do any 0-d tensor on the CPU.
    pub fn is_number(&self) -> bool {
        self.layout.dim() == 0 && self.device == Device::Cpu
    }

    /// Returns how many bytes a kernel moves to read or write all of it once.
    pub(super) fn nbytes(&self) -> usize {
        let mut nbytes = self.dtype.size();
        for (&size, &stride) in self.layout.sizes().iter().zip(self.layout.strides()) {
            let distinct = if stride == 0 { size.min(1) } else { size };
            nbytes = nbytes.saturating_mul(distinct);
        }
        nbytes
    }

    /// Returns whether `x` has its elements where this says, counted from its first.
    pub fn locates(&self, x: &Tensor) -> bool {
        let sizes = self.layout.sizes();
        let has_stride =
            |dim: usize| sizes[dim] == 1 || x.strides()[dim] == self.layout.strides()[dim];
        (x.sizes(), x.dtype(), x.device()) == (sizes, self.dtype, self.device)
            && (x.numel() == 0 || (0..x.dim()).all(has_stride))
    }

    /// Returns a new fake tensor that is as this describes.
    pub fn to_fake(&self) -> Result<Tensor> {
        if self.is_wrapped_number {
            return Tensor::wrapped_number(round_to(0.into(), self.dtype))?.to_fake();
        }
        let nbytes = self.layout.span().end * self.dtype.size();
        let storage = fake_mode(|| Storage::new(self.device, nbytes))?;
        let fake = Tensor::from_storage(storage, self.layout.clone(), self.dtype)?;
        fake.with_math_bits(self.math_bits)
    }
}
