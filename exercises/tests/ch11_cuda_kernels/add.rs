use exercises::{AWKWARD_LENGTHS, Symptom, case, random_f32};
use minitorch_kernels::cuda::{self, Grid, Header, Kernel, Source};
use minitorch_kernels::element::DType;

use crate::arrays::{at_most, counts, on_simulator, upload};
use crate::support::ready;

#[test]
fn adds_each_pair_and_touches_nothing_else() {
    if !ready() {
        return;
    }
    for &n in AWKWARD_LENGTHS {
        let case = case!("n = {n}, with an output of n + 3 NaNs").advice_on(
            Symptom::WrongValue,
            "Which element is this thread's? Does every thread have one?",
        );
        let (a, b) = (random_f32(1, n), random_f32(2, n));
        let mut got = vec![f32::NAN; n + 3];
        let mut out = upload(&got);
        case.ok(cuda::add(&mut out, &upload(&a), &upload(&b), n));
        case.ok(out.read(0, bytemuck::cast_slice_mut(&mut got)));
        let sums = a.iter().zip(&b).map(|(&a, &b)| f64::from(a) + f64::from(b));
        case.close(&sums.chain([f64::NAN; 3]).collect::<Vec<_>>(), &got, 1e-6);
    }
}

#[test]
fn neighbouring_threads_take_neighbouring_elements() {
    if !on_simulator() {
        return;
    }
    let n = 2000;
    let case = case!("n = {n}").advice("See \"Warps and sectors\" in chapter 11.");
    let [mut out, a, b] = [1, 2, 3].map(|seed| upload(&random_f32(seed, n)));
    let loads = counts(&case, || cuda::add(&mut out, &a, &b, n)).global_loads;
    at_most(
        &case,
        "sectors for a warp's load",
        4.0,
        loads.sectors_per_request(),
    );
    at_most(
        &case,
        "loads by warps",
        2.0 * n.div_ceil(32) as f64,
        loads.requests as f64,
    );
}

#[test]
fn reaches_elements_beyond_32_bits() {
    const SOURCE: Source = Source {
        path: "exercises/tests/ch11_cuda_kernels/far_add.cu",
        text: include_str!("far_add.cu"),
        headers: &[
            Header {
                name: "../common.cuh",
                text: include_str!("../../../kernels/src/cuda/common.cuh"),
            },
            Header {
                name: "../../../kernels/src/cuda/map/add.cu",
                text: include_str!("../../../kernels/src/cuda/map/add.cu"),
            },
        ],
    };
    static FAR_ADD: Kernel = Kernel::new(SOURCE, "far_add");
    if !on_simulator() {
        return;
    }
    let n = 300;
    let case = case!("the last {n} elements of 2^32 + {n}")
        .advice("The built-in variables have 32 bits, and so has the product of two of them.");
    let (a, b) = (random_f32(1, n), random_f32(2, n));
    let mut got = vec![f32::NAN; n];
    let buffers = [&got, &a, &b].map(|values| upload(values));
    let [out, x, y] = buffers
        .each_ref()
        .map(|buffer| buffer.pointer(DType::F32, 0).unwrap());
    let grid = case.ok(Grid::covering(n, 256));
    // SAFETY: these are the kernel's parameters, and the simulator stops any stray access.
    case.ok(unsafe { FAR_ADD.launch(&[], grid, &[&out, &x, &y, &(n as u64)]) });
    case.ok(buffers[0].read(0, bytemuck::cast_slice_mut(&mut got)));
    let sums = a.iter().zip(&b).map(|(&a, &b)| f64::from(a) + f64::from(b));
    case.close(&sums.collect::<Vec<_>>(), &got, 1e-6);
}
