//! Resizing. A layout never changes and a storage never grows, so these return a new tensor, and
//! Python makes the caller's object stand for it.

use crate::layout::Layout;
use crate::ops::create::to_sizes;
use crate::ops::{Operators, aten, suggested_format};
use crate::{MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::resize, |(x, size, format)| {
        resize(x, &to_sizes(size)?, format)
    });
    ops.compose(aten::resize_as, |(x, model, format)| match format {
        Some(MemoryFormat::Preserve) => resize(x, model.sizes(), Some(suggested_format(model))),
        _ => resize(x, model.sizes(), format),
    });
}

fn resize(x: &Tensor, sizes: &[usize], format: Option<MemoryFormat>) -> Result<Tensor> {
    ensure!(
        !x.requires_grad(),
        Runtime,
        "a tensor that requires grad cannot be resized.\nUse `reshape`, or `detach` it first."
    );
    if x.sizes() == sizes && format.is_none() {
        return Ok(x.clone());
    }
    let dense = Layout::in_format(sizes, format.unwrap_or(MemoryFormat::Contiguous))?;
    let storage = x.storage();
    let offset = x.layout().offset();
    let room = (storage.nbytes() / x.dtype().size()).saturating_sub(offset);
    let has_views = storage.use_count() > 1;
    if dense.numel() <= room && has_views {
        // An operator makes this view, so that a later write to it reaches the history of its base.
        return x.as_strided(sizes, dense.strides());
    }
    if dense.numel() <= room {
        return x.with_layout(Layout::new(sizes, dense.strides(), offset)?);
    }
    ensure!(
        storage.nbytes() == 0 || !(has_views || storage.is_exposed()),
        Runtime,
        "a tensor of sizes {:?} shares its memory, so it cannot grow to {sizes:?}.\n\
         Resize a `deep_clone` of it.",
        x.sizes()
    );
    let grown = Tensor::allocate(dense, x.dtype(), x.device())?;
    let kept = x.with_layout(Layout::new(&[room], &[1], offset)?)?;
    grown
        .with_layout(Layout::contiguous(&[room])?)?
        .copy_(&kept)?;
    Ok(grown)
}
