//! Chapter 4: views.

#[path = "../support/layouts.rs"]
mod layouts;

mod broadcast;
mod diagonal;
mod expand;
mod infer;
mod overlap;
mod permute;
mod select;
mod self_overlap;
mod slice;
mod squeeze;
mod together;
mod transpose;
mod unfold;
mod unsqueeze;
mod view;
mod wrap_dim;

use exercises::{case, recorded, small_shapes};
use layouts::{positions, small_layouts};
use minitorch::layout::*;
use minitorch::{ErrorKind, Tensor};

fn layout(sizes: &[usize], strides: &[usize], offset: usize) -> Layout {
    Layout::new(sizes, strides, offset).unwrap()
}

fn block() -> Layout {
    layout(&[2, 3, 4], &[50, 10, 2], 7)
}
