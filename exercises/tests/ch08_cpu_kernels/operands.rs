//! Strided operands for the tests of whole kernels.

use bytemuck::{cast_slice, cast_slice_mut};
use minitorch_kernels::element::Element;
use minitorch_kernels::work::{Input, Strided};

pub fn input<'a, T: Element>(data: &'a [T::Stored], strides: &'a [usize]) -> Input<'a, &'a [u8]> {
    Input::Strided(Strided {
        memory: cast_slice(data),
        dtype: T::DTYPE,
        offset: 0,
        strides,
    })
}

pub fn output<'a, T: Element>(
    data: &'a mut [T::Stored],
    strides: &'a [usize],
) -> Strided<'a, &'a mut [u8]> {
    Strided {
        memory: cast_slice_mut(data),
        dtype: T::DTYPE,
        offset: 0,
        strides,
    }
}

/// Returns the position of every element, the first dimension moving fastest.
pub fn positions(sizes: &[usize], strides: &[usize]) -> Vec<usize> {
    sizes
        .iter()
        .zip(strides)
        .fold(vec![0], |inner, (&size, &stride)| {
            (0..size)
                .flat_map(|i| inner.iter().map(move |at| at + i * stride))
                .collect()
        })
}
