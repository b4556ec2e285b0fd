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
/// storage over the same memory. `ops/launch/map.rs` copies such an input before the kernel runs.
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

/// Returns the layout of a new output if one flat loop can serve all the operands: PyTorch's
/// `fast_set_up`. Otherwise, and for no operands, it returns `None`.
///
/// The operands must all have the same sizes. Then the first of these rules that applies decides.
/// The operands' offsets play no part, and the answer's offset is 0.
///
/// 1. All are contiguous: the contiguous layout of those sizes.
/// 2. All are [contiguous in](Layout::is_contiguous_in) the channels-last format: the layout
///    [in that format](Layout::in_format).
/// 3. All have the same strides and are [dense](Layout::is_dense): a layout with those strides.
pub fn shared_layout(operands: &[&Tensor]) -> Result<Option<Layout>> {
    // exercise: tensor-iterator/fast-path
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
    // end exercise
}

/// Returns the layout of a new output of the loops' sizes that lies in memory in `order`, fastest
/// first, from position 0.
///
/// If `order` runs from the last dimension to the first, that is [`Layout::contiguous`], in which a
/// size of 0 counts as 1. Otherwise it has the loops' [`dense_strides`](Loops::dense_strides). Sizes
/// whose product overflows are the error of `Layout::contiguous`, in every order.
pub fn ordered_layout(loops: &Loops, order: &[usize]) -> Result<Layout> {
    // exercise: tensor-iterator/output-layout
    // This also refuses sizes whose product overflows, before `dense_strides` multiplies them.
    let row_major = Layout::contiguous(&loops.sizes)?;
    if order.is_sorted_by(|a, b| a > b) {
        return Ok(row_major);
    }
    Layout::new(&loops.sizes, &loops.dense_strides(order), 0)
    // end exercise
}
