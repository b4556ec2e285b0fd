//! `copy_` and `fill_`: the only operators that cross from one device to another.

use minitorch_kernels::work::MapOp;

use super::elementwise::destination::{Destination, MapKernel};
use super::{Operators, aten};
use crate::dispatch::Key;
use crate::dtype::checked;
use crate::iterator::Promotion;
use crate::layout::{Dims, Layout};
use crate::{Device, Result, Tensor, ensure};

pub fn register(ops: &Operators, key: Key, kernel: MapKernel) {
    ops.implement(aten::copy_, key, move |(to, from)| {
        let is_number = from.dim() == 0 && from.device() == Device::Cpu;
        if to.device() == from.device() || is_number {
            let destination = Destination {
                kernel,
                out: Some(to),
            };
            destination.map(MapOp::Copy, Promotion::Fixed(to.dtype()), &[from])
        } else {
            copy_across(to, from)
        }
    });
    ops.implement(aten::fill_, key, |(x, value)| {
        // Other writes refuse an expanded tensor, but one value suits all its repeats.
        without_repeats(x)?.copy_(&Tensor::wrapped_number(checked(value, x.dtype())?)?)?;
        Ok(x.clone())
    });
}

/// Undoes `expand`: returns a view in which each repeated dimension has size 1.
pub(super) fn without_repeats(x: &Tensor) -> Result<Tensor> {
    if !x.strides().contains(&0) {
        return Ok(x.clone());
    }
    let size = |(&size, &stride): (&usize, &usize)| if stride == 0 { size.min(1) } else { size };
    let sizes: Dims = x.sizes().iter().zip(x.strides()).map(size).collect();
    x.with_layout(Layout::new(&sizes, x.strides(), x.layout().offset())?)
}

/// Only a run of bytes can travel, so strides and dtypes are dealt with on either side.
fn copy_across(to: &Tensor, from: &Tensor) -> Result<Tensor> {
    if to.is_contiguous() && to.sizes() == from.sizes() && to.dtype() == from.dtype() {
        if to.has_data() && to.numel() > 0 {
            transfer(to, &from.contiguous()?)?;
        }
        return Ok(to.clone());
    }
    let arrival = Tensor::empty_with(from.sizes(), from.dtype(), to.device(), None)?;
    to.copy_(&copy_across(&arrival, from)?)
}

fn transfer(to: &Tensor, from: &Tensor) -> Result<()> {
    ensure!(
        !to.is_deferred(),
        Runtime,
        "a copy from {} to {} cannot be captured: every replay would bring the same values.\n\
         Move the tensor before the capture, and `copy_` new values into it between replays.",
        from.device(),
        to.device()
    );
    let size = to.dtype().size();
    let start = |x: &Tensor| x.layout().offset() * size;
    to.storage()
        .copy_from(start(to), from.storage(), start(from), from.numel() * size)
}
