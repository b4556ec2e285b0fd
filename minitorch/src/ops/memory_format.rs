//! Which memory format a result takes from its input.

use crate::{MemoryFormat, Tensor};

/// Returns the format for a result made from `x`: PyTorch's `suggest_memory_format`.
///
/// A crop of a channels-last image still counts as one. Strides that fit both formats are row-major.
pub fn suggested_format(x: &Tensor) -> MemoryFormat {
    let (&[_, c, h, w], &[image, channel, row, column]) = (x.sizes(), x.strides()) else {
        return MemoryFormat::Contiguous;
    };
    let steps = [(c, channel, column), (w, column, row), (h, row, image)];
    let ascends = steps
        .iter()
        .all(|&(size, stride, next)| size.saturating_mul(stride) <= next);
    if x.numel() > 0 && channel > 0 && ascends && h * row != channel {
        MemoryFormat::ChannelsLast
    } else {
        MemoryFormat::Contiguous
    }
}
