use exercises::{Case, Symptom, case, random_f32};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{Grid, Kernel};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::element::{Element, Scalar, bf16, f16};

use crate::arrays::{MARGIN, Output, at_most, counts, on_simulator, upload};
use crate::support::ready;

static FINISH: Kernel = test_kernel!(
    "ch25_tensor_cores" / "finish_all.cu" finish_all,
    "tensor_cores" / "pairs.cuh", "../gemm/product.cuh", "../map/halves.cuh", "../pipeline.cuh"
);

fn sums() -> Vec<f32> {
    random_f32(1, 64).iter().map(|x| x * 100.0).collect()
}

/// Delivers the sums to `[m, n]` elements of `out`, from `offset` on.
fn finish<T: Element>(
    out: &Output<T>,
    [m, n]: [usize; 2],
    offset: usize,
    accumulate: bool,
) -> Result<()> {
    let sums = upload(&sums());
    let from = sums.pointer(F32, 0)?;
    let c = out.buffer.pointer(T::DTYPE, MARGIN + offset)?;
    let name = if T::DTYPE == f16::DTYPE {
        "Half"
    } else {
        "BFloat16"
    };
    let grid = Grid::covering(32, 32)?;
    // SAFETY: these are the kernel's parameters, and the caller's output has room.
    unsafe {
        FINISH.launch(
            &[name],
            grid,
            &[&c, &from, &(m as u32), &(n as u32), &accumulate],
        )
    }
}

#[track_caller]
fn check<T: Element>(case: &Case, [m, n]: [usize; 2], offset: usize, accumulate: bool) {
    let rounded = |x: f32| Scalar::from(f64::from(x)).to::<T>();
    let wide = |x: T| x.to_scalar().to::<f64>();
    let mut out = Output::<T>::poisoned(offset + m * n);
    let mut before = vec![0.0; m * n];
    if accumulate {
        let held: Vec<_> = random_f32(2, m * n)
            .iter()
            .map(|x| rounded(x * 30.0))
            .collect();
        before = held.iter().map(|&x| wide(x) as f32).collect();
        let stored: Vec<_> = held.into_iter().map(T::store).collect();
        case.ok(out
            .buffer
            .write(2 * (MARGIN + offset), bytemuck::cast_slice(&stored)));
    }
    case.ok(finish(&out, [m, n], offset, accumulate));
    let sums = sums();
    let mut expected = vec![f64::NAN; offset];
    expected.extend((0..m * n).map(|at| wide(rounded(before[at] + sums[at / n * 16 + at % n]))));
    let got: Vec<_> = out.read(case).into_iter().map(wide).collect();
    case.close(&expected, &got, 0.0);
}

#[test]
fn stores_what_lies_inside() {
    if !ready() {
        return;
    }
    for (sizes, offset, advice) in [
        (
            [4, 16],
            0,
            "The first of a pair is in the low bits of the word.",
        ),
        (
            [2, 6],
            0,
            "Drop a pair whose row or column lies outside `c`.",
        ),
        ([1, 5], 0, "The second of a pair may lie outside `c`."),
        (
            [3, 5],
            0,
            "With an odd `n`, every second row starts in the middle of a word.",
        ),
        (
            [2, 6],
            1,
            "Test the address itself: `c` may start in the middle of a word.",
        ),
    ] {
        let case = case!("c of {sizes:?}, from element {offset} of its buffer").advice(advice);
        check::<f16>(&case, sizes, offset, false);
    }
}

#[test]
fn accumulates_before_it_rounds() {
    if !ready() {
        return;
    }
    for sizes in [[4, 16], [3, 5]] {
        let case = case!("c += sums, with c of {sizes:?}")
            .advice_on(Symptom::WrongValue, "Add in `float`, and round only once.");
        check::<f16>(&case, sizes, 0, true);
    }
}

#[test]
fn rounds_to_bfloat16() {
    if !ready() {
        return;
    }
    let case = case!("c of [3, 5] in bfloat16").advice("`rounded_pair<T>` knows both formats.");
    check::<bf16>(&case, [3, 5], 0, true);
}

#[test]
fn stores_a_pair_as_one_word() {
    if !on_simulator() {
        return;
    }
    let case = case!("an aligned c of [4, 16]").advice("Store both halves through a `u32*`.");
    let out = Output::<f16>::poisoned(64);
    let stores = counts(&case, || finish(&out, [4, 16], 0, false)).global_stores;
    at_most(&case, "stores by the warp", 1.0, stores.requests as f64);
}
