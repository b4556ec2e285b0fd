//! A view of the same bytes with another dtype. The expected layouts are PyTorch's.

use exercises::case;
use minitorch::{DType, Device, Tensor};

use crate::numbers::vector;

/// The sizes, the strides and the offset of a view.
type Layout<'a> = (&'a [usize], &'a [usize], usize);

fn int16((sizes, strides, offset): Layout) -> Tensor {
    let all: Vec<i64> = (0..24).collect();
    let storage = vector(&all, DType::I16, Device::Cpu).storage().clone();
    let layout = minitorch::layout::Layout::new(sizes, strides, offset).unwrap();
    Tensor::from_storage(storage, layout, DType::I16).unwrap()
}

#[test]
fn the_bits_are_kept_and_shared() {
    let case = case!("the float32 [1.0, -2.0], viewed as int32");
    let x = vector(&[1.0, -2.0], DType::F32, Device::Cpu);
    let bits = case.ok(x.view_dtype(DType::I32));
    let expected = [1.0_f32, -2.0].map(|x| x.to_bits() as i32);
    case.equal(expected.to_vec(), case.ok(bits.to_vec()));
    case.require(bits.storage().is(x.storage()), "a view", "a copy");
}

#[test]
fn the_layout_spans_the_same_bytes() {
    let rows: [(Layout, DType, Layout); 7] = [
        ((&[3], &[1], 0), DType::U8, (&[6], &[1], 0)),
        ((&[8], &[1], 0), DType::I64, (&[2], &[1], 0)),
        ((&[2, 4], &[8, 1], 10), DType::I32, (&[2, 2], &[4, 1], 5)),
        ((&[3, 3], &[7, 1], 1), DType::U8, (&[3, 6], &[14, 1], 2)),
        (
            (&[3, 2, 2], &[4, 12, 1], 0),
            DType::F32,
            (&[3, 2, 1], &[2, 6, 1], 0),
        ),
        ((&[8, 3], &[1, 8], 0), DType::F16, (&[8, 3], &[1, 8], 0)),
        ((&[], &[], 5), DType::F16, (&[], &[], 5)),
    ];
    for (from, dtype, expected) in rows {
        let case = case!("int16 with the sizes, strides and offset {from:?}, viewed as {dtype}");
        let got = case.ok(int16(from).view_dtype(dtype));
        case.equal(dtype, got.dtype());
        case.equal(
            expected,
            (got.sizes(), got.strides(), got.layout().offset()),
        );
    }
}

#[test]
fn a_layout_that_cannot_be_converted_is_refused() {
    let uneven = "Each converted count must be a whole number of the new elements.";
    let apart = "The elements of the last dimension must be neighbours in memory.";
    let rows: [(Layout, DType, &str); 7] = [
        ((&[3], &[1], 0), DType::I32, uneven),
        ((&[4], &[1], 1), DType::I32, uneven),
        ((&[2, 2], &[3, 1], 0), DType::I32, uneven),
        ((&[4], &[2], 0), DType::I32, apart),
        ((&[4], &[2], 0), DType::U8, apart),
        ((&[4], &[0], 0), DType::U8, apart),
        (
            (&[], &[], 0),
            DType::U8,
            "A 0-d tensor has no last dimension.",
        ),
    ];
    for (from, dtype, advice) in rows {
        case!("int16 with the sizes, strides and offset {from:?}, viewed as {dtype}")
            .advice(advice)
            .refused(int16(from).view_dtype(dtype), &["cannot read"]);
    }
}
