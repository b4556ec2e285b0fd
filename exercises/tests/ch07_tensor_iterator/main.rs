//! Chapter 7: planning an elementwise call.

#[path = "../support/borrowed.rs"]
mod borrowed;
mod broadcast;
mod coalesce;
mod compare;
mod device;
mod fast_path;
mod flat_plan;
mod new;
mod output_layout;
mod output_strides;
mod overlap;
mod overrule;
mod permute;
mod promotion;
mod reorder;
mod result_type;
mod strided_plan;
mod together;

#[path = "../support/dtypes.rs"]
mod dtypes;
#[path = "../support/layouts.rs"]
mod layouts;

use exercises::{Recorded, case, recorded};
use layouts::{positions, small_layouts};
use minitorch::iterator::*;
use minitorch::layout::Layout;
use minitorch::{DType, Device, Result, Tensor};

fn meta(sizes: &[usize], dtype: DType) -> Tensor {
    Tensor::empty_with(sizes, dtype, Device::Meta, None).unwrap()
}

fn layout(sizes: &[usize], strides: &[usize]) -> Layout {
    Layout::new(sizes, strides, 0).unwrap()
}

fn loops(sizes: &[usize], strides: &[&[usize]]) -> Loops {
    Loops {
        sizes: sizes.into(),
        strides: strides.iter().map(|&strides| strides.into()).collect(),
    }
}

/// The layouts of `a`, `b` and `a + b` in PyTorch.
fn pytorch_sums() -> impl Iterator<Item = [Layout; 3]> {
    let read = |tensor: Recorded| layout(&tensor.at(0).sizes(), &tensor.at(1).sizes());
    let sums = recorded!("ch07").at("output_strides").items();
    sums.into_iter()
        .map(move |sum| [0, 1, 2].map(|n| read(sum.at(n))))
}

/// A meta tensor of `float32` with these sizes and strides.
fn strided(sizes: &[usize], strides: &[usize]) -> Tensor {
    Tensor::allocate(layout(sizes, strides), DType::F32, Device::Meta).unwrap()
}

/// A `float32` result on the meta device.
fn target(out: Option<&Tensor>) -> Target<'_> {
    Target {
        out,
        dtype: DType::F32,
        device: Device::Meta,
    }
}
