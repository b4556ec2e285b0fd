//! The operands of elementwise work, once their bounds and alignment are checked.

use crate::element::{DType, Scalar};

/// How an operand's elements lie in its bytes, the first of which belong to its first element.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub dtype: DType,
    pub strides: &'a [usize],
}

impl Layout<'_> {
    /// Returns a stride. Dimensions beyond the last have size 1, so any stride suits them.
    #[inline]
    pub fn stride(&self, dim: usize) -> usize {
        self.strides.get(dim).copied().unwrap_or(0)
    }
}

/// Where an input's elements come from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Memory(&'a [u8], Layout<'a>),
    Output,
    Scalar(&'a Scalar),
}

impl Source<'_> {
    /// Leaves out the first `count` indices of a dimension.
    pub fn skip(self, dim: usize, count: usize) -> Self {
        match self {
            Self::Memory(bytes, layout) => Self::Memory(
                &bytes[count * layout.stride(dim) * layout.dtype.size()..],
                layout,
            ),
            Self::Output | Self::Scalar(_) => self,
        }
    }
}
