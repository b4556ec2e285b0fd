//! Chapter 3: sizes, strides and an offset.

#[path = "../support/dtypes.rs"]
mod dtypes;
#[path = "../support/layouts.rs"]
mod layouts;

mod advance;
mod allocate;
mod channels_last;
mod contiguous;
mod dense;
mod format;
mod from_slice;
mod get;
mod position;
mod positions;
mod read;
mod reorder;
mod row_major;
mod span;
mod tensor;
mod together;
mod watched;

use exercises::{case, recorded, small_shapes};
use layouts::{positions, small_layouts};
use minitorch::dtype::{Element, encode};
use minitorch::layout::*;
use minitorch::storage::Storage;
use minitorch::{DType, Device, Scalar, Tensor};

fn layouts() -> Vec<Layout> {
    small_layouts(&[2, 3, 1, 0], &[1, 2, 3, 6, 0])
}

fn is_one_run(positions: &[usize]) -> bool {
    positions.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// Points at whichever edge case a layout has.
fn edge_case(layout: &Layout) -> &'static str {
    if layout.numel() == 0 {
        "This layout has no elements."
    } else if layout.sizes().contains(&1) {
        "Is the stride of a dimension of size 1 ever used?"
    } else {
        "Write out the positions that it visits."
    }
}

/// Returns a square of 2^60 elements. Code that walks it never ends, so this first says why.
fn too_large_to_walk(strides: [usize; 2]) -> Layout {
    println!("This layout has 2^60 elements. Decide from its sizes and strides, without walking.");
    Layout::new(&[1 << 30; 2], &strides, 0).unwrap()
}

/// Lists the indices below `sizes` in row-major order, by counting.
fn indices(sizes: &[usize]) -> Vec<Vec<usize>> {
    let digit = |n: usize, dim: usize| n / sizes[dim + 1..].iter().product::<usize>() % sizes[dim];
    let index = |n| (0..sizes.len()).map(|dim| digit(n, dim)).collect();
    (0..sizes.iter().product()).map(index).collect()
}

/// The number that [`numbered`] stores at `position`.
fn number_at(position: usize) -> Scalar {
    Scalar::Int(100 + position as i64)
}

/// Returns a tensor with `layout`, over a storage that holds 100, 101, 102 and so on.
fn numbered(layout: &Layout, dtype: DType) -> Tensor {
    let values: Vec<_> = (0..60).map(number_at).collect();
    let storage = encode(&values, dtype).unwrap().into();
    Tensor::from_storage(storage, layout.clone(), dtype).unwrap()
}
