use exercises::{Case, Symptom, case};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{Grid, Kernel};
use minitorch_kernels::element::DType::I16;

use crate::arrays::{MARGIN, Output, at_most, counts, on_simulator, upload};
use crate::support::ready;

static COPY: Kernel = test_kernel!(
    "ch25_tensor_cores" / "copy_tile.cu" copy_tile,
    "tensor_cores" / "tile.cuh",
    "pairs.cuh", "../gemm/product.cuh", "../map/halves.cuh", "../pipeline.cuh"
);

/// A tile has 128 rows by 32 steps.
const ELEMENTS: usize = 128 * 32;

/// Copies a tile of a factor whose elements are their own offsets plus 1.
fn copy(out: &Output<i16>, along_k: bool, [rows, depth]: [usize; 2], stride: usize) -> Result<()> {
    let [lines, length] = if along_k {
        [rows, depth]
    } else {
        [depth, rows]
    };
    let len = (lines - 1) * stride + length.next_multiple_of(8);
    let factor = upload(&(1..=len as i16).collect::<Vec<_>>());
    let corner = factor.pointer(I16, 0)?;
    let to = out.buffer.pointer(I16, MARGIN)?;
    let template = [if along_k { "true" } else { "false" }];
    let [rows, depth] = [rows as u32, depth as u32];
    let grid = Grid::covering(128, 128)?;
    // SAFETY: these are the kernel's parameters, and the factor holds its lines.
    unsafe {
        COPY.launch(
            &template,
            grid,
            &[&to, &corner, &(stride as u64), &rows, &depth],
        )
    }
}

#[track_caller]
fn check(case: &Case, along_k: bool, [rows, depth]: [usize; 2], stride: usize) {
    let out = Output::poisoned(ELEMENTS);
    case.ok(copy(&out, along_k, [rows, depth], stride));
    let [lines, length, width] = if along_k {
        [rows, depth, 32]
    } else {
        [depth, rows, 128]
    };
    let element = |at: usize| {
        let exists = at / width < lines && at % width < length.next_multiple_of(8);
        if exists {
            (at / width * stride + at % width + 1) as f64
        } else {
            0.0
        }
    };
    let expected: Vec<_> = (0..ELEMENTS).map(element).collect();
    case.close(&expected, &out.read(case), 0.0);
}

#[test]
fn copies_what_exists_and_zeros_the_rest() {
    if !ready() {
        return;
    }
    for along_k in [true, false] {
        for sizes in [[128, 32], [150, 32], [40, 32], [128, 8], [35, 11]] {
            let case = case!("ALONG_K = {along_k}, [rows, depth] = {sizes:?} and a stride of 160")
                .advice_on(
                    Symptom::OutOfBounds,
                    "A vector exists only if both its line and its first element do.",
                )
                .advice_on(
                    Symptom::UnwrittenRead,
                    "Call `copy_async` for a missing vector too: it then writes zeros.",
                )
                .advice_on(
                    Symptom::WrongValue,
                    "Does each vector go to `index(line, v)`? Do lines run along k here?",
                );
            check(&case, along_k, sizes, 160);
        }
    }
}

#[test]
fn neighbouring_threads_copy_neighbouring_vectors() {
    if !on_simulator() {
        return;
    }
    for along_k in [true, false] {
        let case = case!("a whole tile, with ALONG_K = {along_k}")
            .advice("Neighbouring threads should take neighbouring vectors of one line.");
        let out = Output::poisoned(ELEMENTS);
        let loads = counts(&case, || copy(&out, along_k, [128, 32], 160)).global_loads;
        at_most(
            &case,
            "sectors",
            ELEMENTS as f64 / 16.0,
            loads.sectors as f64,
        );
        at_most(&case, "copies by warps", 16.0, loads.requests as f64);
    }
}
