//! Copying elements between any two strides and any two dtypes.

use crate::cpu::bytes::{cast, cast_mut};
use crate::cpu::simd::{Level, Number};
use crate::cpu::transpose::transpose;
use crate::element::{DType, Element, Scalar};
use crate::with_element_type;

/// Converts one element as it lies in memory. Between equal types every bit is kept.
#[inline]
pub fn cast_element<A: Element, B: Element>(element: A::Stored) -> B::Stored {
    if const { A::DTYPE as u8 == B::DTYPE as u8 } {
        bytemuck::cast(element)
    } else {
        B::from_scalar(A::load(element).to_scalar()).store()
    }
}

/// Converts `len` elements with [`cast_element`]: the `i`th is read from `from[i * from_stride]`
/// and written to `to[i * to_stride]`. Nothing else in `to` changes.
///
/// A stride may be 0, and either slice may go on beyond its last element. `len` is at least 1.
/// This function is compiled for every pair of dtypes. Give the common strides loops of their own
/// (both 1; and `from_stride` 0 with `to_stride` 1), because the compiler vectorises only those.
pub fn convert<A: Element, B: Element>(
    from: &[A::Stored],
    from_stride: usize,
    to: &mut [B::Stored],
    to_stride: usize,
    len: usize,
) {
    // exercise: cpu-kernels/convert
    match (from_stride, to_stride) {
        (0, 1) => to[..len].fill(cast_element::<A, B>(from[0])),
        (1, 1) => {
            let from = &from[..len];
            let to = &mut to[..len];
            for i in 0..len {
                to[i] = cast_element::<A, B>(from[i]);
            }
        }
        _ => {
            for i in 0..len {
                to[i * to_stride] = cast_element::<A, B>(from[i * from_stride]);
            }
        }
    }
    // end exercise
}

/// One operand's part of a tile: its bytes from the tile's first element on.
pub(super) struct Patch<Bytes> {
    pub bytes: Bytes,
    pub dtype: DType,
    /// The steps to the next column and to the next row.
    pub strides: [usize; 2],
}

/// Rows shorter than this are not worth a call each.
const SHORT: usize = 8;

/// Copies a tile of `[width, height]` elements.
pub(super) fn copy_tile(level: Level, from: Patch<&[u8]>, to: Patch<&mut [u8]>, sizes: [usize; 2]) {
    let [width, height] = sizes;
    let is_transposed = from.strides[0] > 1 && from.strides[1] == 1 && to.strides[0] == 1;
    if is_transposed && from.dtype == to.dtype && height >= SHORT {
        // Moving an element cares only for its size.
        match to.dtype {
            DType::F32 | DType::I32 => return transpose_as::<f32>(level, from, to, sizes),
            DType::F64 | DType::I64 => return transpose_as::<f64>(level, from, to, sizes),
            _ => {}
        }
    }
    let convert: fn(&[u8], usize, &mut [u8], usize, usize) = with_element_type!(from.dtype, A => {
        with_element_type!(to.dtype, B => convert_bytes::<A, B>)
    });
    let (along, across) = if width < SHORT && width < height {
        (1, 0)
    } else {
        (0, 1)
    };
    for line in 0..sizes[across] {
        let source = &from.bytes[line * from.strides[across] * from.dtype.size()..];
        let target = &mut to.bytes[line * to.strides[across] * to.dtype.size()..];
        convert(
            source,
            from.strides[along],
            target,
            to.strides[along],
            sizes[along],
        );
    }
}

/// Sets every element of a tile to `value`.
pub(super) fn fill_tile(level: Level, value: Scalar, to: Patch<&mut [u8]>, sizes: [usize; 2]) {
    let dtype = to.dtype;
    let mut room = 0_u128;
    let bytes = &mut bytemuck::bytes_of_mut(&mut room)[..dtype.size()];
    with_element_type!(dtype, T => cast_mut(bytes)[0] = value.to::<T>().store());
    let repeated = Patch {
        bytes: &*bytes,
        dtype,
        strides: [0, 0],
    };
    copy_tile(level, repeated, to, sizes);
}

fn convert_bytes<A: Element, B: Element>(
    from: &[u8],
    from_stride: usize,
    to: &mut [u8],
    to_stride: usize,
    len: usize,
) {
    convert::<A, B>(cast(from), from_stride, cast_mut(to), to_stride, len);
}

fn transpose_as<T: Number>(level: Level, from: Patch<&[u8]>, to: Patch<&mut [u8]>, at: [usize; 2]) {
    let from = (cast::<T>(from.bytes), from.strides[0]);
    transpose(level, from, (cast_mut(to.bytes), to.strides[1]), at);
}
