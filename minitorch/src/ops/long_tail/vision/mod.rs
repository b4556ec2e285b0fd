//! The layers for signals, images and volumes.
//!
//! A batch is `[n, c, ...]`, and its *rank* here is the number of dimensions after the channels.

mod adaptive_pool;
pub(crate) mod batch_norm;
mod channels;
mod columns;
mod conv_nd;
mod convolution;
mod filters;
mod grid;
mod max_of_windows;
mod norms;
mod operands;
mod pixels;
mod pool;
mod resize;
mod unpool;
mod upsample;
mod window;

pub(crate) use convolution::has_own_convolution;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    adaptive_pool::register(ops);
    batch_norm::register(ops);
    conv_nd::register(ops);
    convolution::register(ops);
    grid::register(ops);
    max_of_windows::register(ops);
    norms::register(ops);
    pixels::register(ops);
    pool::register(ops);
    unpool::register(ops);
    upsample::register(ops);
}
