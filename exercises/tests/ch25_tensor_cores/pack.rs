use exercises::{Symptom, case};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{Grid, Header, Kernel, Source};
use minitorch_kernels::element::DType::I16;

use crate::arrays::{MARGIN, Output, at_most, counts, on_simulator, upload};
use crate::support::ready;

static PACK: Kernel = Kernel::new(
    Source {
        path: "kernels/src/cuda/tensor_cores/pack.cu",
        text: include_str!("../../../kernels/src/cuda/tensor_cores/pack.cu"),
        headers: &[Header {
            name: "../common.cuh",
            text: include_str!("../../../kernels/src/cuda/common.cuh"),
        }],
    },
    "pack_halves",
);

/// Returns what the copy should hold, if each element of the source is its own offset plus 1.
fn packed([count, lines, length]: [usize; 3], strides: [usize; 3]) -> Vec<f64> {
    let mut packed = Vec::new();
    for matrix in 0..count {
        for line in 0..lines {
            let start = matrix * strides[0] + line * strides[1];
            packed.extend((0..length).map(|i| (start + i * strides[2] + 1) as f64));
            packed.resize(packed.len().next_multiple_of(8), 0.0);
        }
    }
    packed
}

fn pack(out: &Output<i16>, expected: &[f64], sizes: [usize; 3], strides: [usize; 3]) -> Result<()> {
    let last = expected.iter().copied().fold(0.0, f64::max) as i16;
    let source = upload(&(1..=last).collect::<Vec<_>>());
    let mut packing = [0; 8];
    packing[0] = out.buffer.pointer(I16, MARGIN)?;
    packing[1] = source.pointer(I16, 0)?;
    packing[2..5].copy_from_slice(&sizes.map(|size| size as u64));
    packing[5..].copy_from_slice(&strides.map(|stride| stride as u64));
    // SAFETY: these words are a `Packing`, and both buffers are large enough.
    unsafe { PACK.launch(&[], Grid::covering(expected.len() / 8, 32)?, &[&packing]) }
}

#[test]
fn pads_each_line_with_zeros() {
    if !ready() {
        return;
    }
    for (sizes, strides) in [
        ([1, 1, 3], [0, 0, 1]),
        ([1, 2, 8], [0, 9, 1]),
        ([1, 3, 11], [0, 1, 3]),
        ([2, 3, 5], [40, 11, 2]),
        ([3, 7, 19], [150, 20, 1]),
    ] {
        let case = case!("[count, lines, length] = {sizes:?}, with strides {strides:?}")
            .advice_on(
                Symptom::OutOfBounds,
                "Read nothing past the end of a line, and let spare threads return.",
            )
            .advice_on(
                Symptom::WrongValue,
                "A line takes a whole number of vectors, and zeros fill the last.",
            );
        let expected = packed(sizes, strides);
        let out = Output::poisoned(expected.len());
        case.ok(pack(&out, &expected, sizes, strides));
        case.close(&expected, &out.read(&case), 0.0);
    }
}

#[test]
fn stores_whole_vectors() {
    if !on_simulator() {
        return;
    }
    let case = case!("16 lines of 13").advice("Fill a local `Vector<u16>`, and store it once.");
    let [sizes, strides] = [[1, 16, 13], [0, 13, 1]];
    let expected = packed(sizes, strides);
    let out = Output::poisoned(expected.len());
    let stores = counts(&case, || pack(&out, &expected, sizes, strides)).global_stores;
    at_most(&case, "stores by the warp", 1.0, stores.requests as f64);
}
