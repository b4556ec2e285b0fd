//! Short ways to run `cuda::map`.

use exercises::Case;
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer};
use minitorch_kernels::element::{DType, Element};
use minitorch_kernels::work::{Input, Map, MapOp, Strided};

use crate::arrays::{MARGIN, Output, upload};

pub fn view<'a>(
    memory: &'a DeviceBuffer,
    dtype: DType,
    offset: usize,
    strides: &'a [usize],
) -> Input<'a, &'a DeviceBuffer> {
    Input::Strided(Strided {
        memory,
        dtype,
        offset,
        strides,
    })
}

/// Queues `op` into a contiguous output, computing in that output's compute type.
pub fn map_into<T: Element>(
    out: &mut Output<T>,
    op: MapOp,
    sizes: &[usize],
    inputs: &[Input<&DeviceBuffer>],
) -> Result<()> {
    let strides: Vec<usize> = (0..sizes.len())
        .map(|dim| sizes[..dim].iter().product())
        .collect();
    let out = Strided {
        memory: &mut out.buffer,
        dtype: T::DTYPE,
        offset: MARGIN,
        strides: &strides,
    };
    cuda::map(Map {
        op,
        compute: T::DTYPE.compute_type(),
        sizes,
        inputs,
        out,
    })
}

/// Returns `op` of contiguous inputs of one length.
#[track_caller]
pub fn map_slices<T: Element, U: Element>(case: &Case, op: MapOp, inputs: &[&[T]]) -> Vec<U> {
    let len = inputs[0].len();
    let buffers: Vec<_> = inputs.iter().map(|values| upload(values)).collect();
    let inputs: Vec<_> = buffers
        .iter()
        .map(|buffer| view(buffer, T::DTYPE, 0, &[1]))
        .collect();
    let mut out = Output::poisoned(len);
    case.ok(map_into(&mut out, op, &[len], &inputs));
    out.read(case)
}

/// Returns the position of each element of a view, dimension 0 moving fastest.
pub fn positions(sizes: &[usize], strides: &[usize], offset: usize) -> Vec<usize> {
    sizes
        .iter()
        .zip(strides)
        .fold(vec![offset], |faster, (&size, &stride)| {
            (0..size)
                .flat_map(|i| faster.iter().map(move |position| position + i * stride))
                .collect()
        })
}
