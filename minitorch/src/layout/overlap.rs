//! Whether writing through a layout disturbs other elements.

use super::Layout;

/// How two layouts over one storage relate: PyTorch's `MemOverlapStatus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// They share no position.
    None,
    /// They are the same view, so that `x.add_(x)` reads each element just before writing it.
    Full,
    /// They share positions, but not index for index.
    Partial,
    /// It would take too long to tell.
    Unknown,
}

impl Layout {
    /// Returns whether two indices certainly share a position, as they do after `expand`.
    ///
    /// Like PyTorch's check it looks for a stride of 0 along which a step can be taken, and
    /// misses subtler cases. A layout with no elements has no two indices.
    pub fn overlaps_itself(&self) -> bool {
        // exercise: views/self-overlap
        let repeats = |(&size, &stride): (&usize, &usize)| size > 1 && stride == 0;
        self.numel() > 0 && self.sizes.iter().zip(&self.strides).any(repeats)
        // end exercise
    }

    /// Returns how this layout and `other` relate if they share a storage.
    ///
    /// The first rule that applies decides. If either has no elements, or their
    /// [spans](Self::span) have no position in common: `None`. If the sizes, strides and offsets
    /// are equal: `Full`. If both are [dense](Self::is_dense), so that each uses every position of
    /// its span: `Partial`. Otherwise `Unknown`.
    pub fn overlap(&self, other: &Layout) -> Overlap {
        // exercise: views/overlap
        let mine = self.span();
        let theirs = other.span();
        if mine.start.max(theirs.start) >= mine.end.min(theirs.end) {
            Overlap::None
        } else if self == other {
            Overlap::Full
        } else if self.is_dense() && other.is_dense() {
            Overlap::Partial
        } else {
            Overlap::Unknown
        }
        // end exercise
    }
}
