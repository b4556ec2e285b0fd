//! Sliding windows as a view, and the way back.

use super::create::{dense_like, to_sizes};
use super::{Operators, aten};
use crate::dispatch::KeySet;
use crate::layout::{Layout, wrap_dim};
use crate::{Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.implement(aten::unfold, KeySet::BACKENDS, |(x, dim, size, step)| {
        x.with_layout(x.layout().unfold(dim, size, step)?)
    });
    ops.implement(
        aten::unfold_backward,
        KeySet::BACKENDS,
        |(windows, sizes, dim, size, step)| {
            let sizes = to_sizes(sizes)?;
            let expected = Layout::contiguous(&sizes)?.unfold(dim, size, step)?;
            ensure!(
                windows.sizes() == expected.sizes(),
                Runtime,
                "the windows have sizes {:?}.\nExpected {:?}, as `unfold` makes of {sizes:?}.",
                windows.sizes(),
                expected.sizes()
            );
            let whole = zeros_beside(windows, &sizes)?;
            if windows.numel() > 0 && windows.has_data() {
                add_windows(
                    &whole.unfold(dim, size, step)?,
                    windows,
                    wrap_dim(dim, sizes.len())?,
                )?;
            }
            whole.to_dtype(windows.dtype())
        },
    );
}

/// Returns zeros to sum in, whose dimensions lie in the order of the windows', so that the
/// additions run along both in memory order.
fn zeros_beside(windows: &Tensor, sizes: &[usize]) -> Result<Tensor> {
    let layout = dense_like(&Layout::new(sizes, &windows.strides()[..sizes.len()], 0)?)?;
    Tensor::allocate(layout, windows.dtype().compute_type(), windows.device())?.fill_(0)
}

/// Windows may overlap, so one addition cannot serve them all. But the elements of one window are
/// distinct, and so are those at one place in every window: go by whichever takes fewer additions.
fn add_windows(sums: &Tensor, windows: &Tensor, dim: usize) -> Result<()> {
    let last = windows.dim() - 1;
    let along = if windows.sizes()[dim] < windows.sizes()[last] {
        dim
    } else {
        last
    };
    for i in 0..windows.sizes()[along] {
        sums.select(along, i)?.add_(windows.select(along, i)?)?;
    }
    Ok(())
}
