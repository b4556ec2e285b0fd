//! The output: whether a given one may be written, and the layout of a new one.

use super::Loops;
use crate::layout::{Layout, Overlap};
use crate::{MemoryFormat, Result, Tensor};

/// Checks that writing `out` cannot change an element that is still to be read or written.
///
/// It is a `Runtime` error, which says "overlap", if `out`
/// [overlaps itself](Layout::overlaps_itself), or if an input in
/// [the same storage](crate::storage::Storage::is) overlaps it
/// [partly](Overlap::Partial). Like PyTorch, allow what is `Unknown`, and an input in another
/// storage over the same memory. The launch copies those before the kernel runs.
pub fn check_overlap(out: &Tensor, inputs: &[&Tensor]) -> Result<()> {
    // exercise: tensor-iterator/overlap
    crate::ensure!(
        !out.layout().overlaps_itself(),
        Runtime,
        "the elements of the output overlap: it has sizes {:?} and strides {:?}.\n\
         Write to a `deep_clone` of an expanded tensor.",
        out.sizes(),
        out.strides()
    );
    for input in inputs {
        if !input.storage().is(out.storage()) {
            continue;
        }
        crate::ensure!(
            input.layout().overlap(out.layout()) != Overlap::Partial,
            Runtime,
            "an input and the output overlap in part, so elements would be overwritten before \
             they are read.\nPass a `deep_clone` of the input."
        );
    }
    Ok(())
    // end exercise
}

/// Returns the layout that a new output takes when the operands need no broadcasting and lie in
/// memory alike: PyTorch's `fast_set_up`. One flat loop then serves them all.
pub(super) fn shared_layout(operands: &[&Tensor]) -> Result<Option<Layout>> {
    let [first, rest @ ..] = operands else {
        return Ok(None);
    };
    let first = first.layout();
    if rest.iter().any(|x| x.sizes() != first.sizes()) {
        return Ok(None);
    }
    for format in [MemoryFormat::Contiguous, MemoryFormat::ChannelsLast] {
        if operands.iter().all(|x| x.layout().is_contiguous_in(format)) {
            return Layout::in_format(first.sizes(), format).map(Some);
        }
    }
    if rest.iter().all(|x| x.strides() == first.strides()) && first.is_dense() {
        return Layout::new(first.sizes(), first.strides(), 0).map(Some);
    }
    Ok(None)
}

/// Returns the layout of a new output that lies in memory in `order`, fastest first.
pub(super) fn ordered_layout(loops: &Loops, order: &[usize]) -> Result<Layout> {
    // This also refuses sizes whose product overflows, before `dense_strides` multiplies them.
    let row_major = Layout::contiguous(&loops.sizes)?;
    if order.is_sorted_by(|a, b| a > b) {
        return Ok(row_major);
    }
    Layout::new(&loops.sizes, &loops.dense_strides(order), 0)
}
