//! Whole kernels, through the entry points that the library calls.

mod functions;
mod layouts;
mod random;

use bytemuck::{cast_slice, cast_slice_mut};
use minitorch_kernels::element::Element;
use minitorch_kernels::work::{Input, Strided};

fn input<'a, T: Element>(data: &'a [T::Stored], strides: &'a [usize]) -> Input<'a, &'a [u8]> {
    Input::Strided(Strided {
        memory: cast_slice(data),
        dtype: T::DTYPE,
        offset: 0,
        strides,
    })
}

fn output<'a, T: Element>(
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
