use exercises::{Case, case};
use minitorch_kernels::cuda::{Grid, Kernel};
use minitorch_kernels::element::Element;

use crate::arrays::{MARGIN, Output, upload};
use crate::support::ready;

const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;

static APPLY: Kernel =
    test_kernel!("ch11_cuda_kernels" / "apply_relu.cu" apply_relu, "map" / "relu.cuh");

/// Returns `relu` of each of `values` or, if `is_backward`, `relu_backward` of the three of them.
#[track_caller]
fn apply<T: Element>(
    case: &Case,
    cpp_type: &'static str,
    values: &[T],
    is_backward: bool,
) -> Vec<T> {
    let len = if is_backward { 1 } else { values.len() };
    let input = upload(values);
    let out = Output::<T>::poisoned(len);
    let from = input.pointer(T::DTYPE, 0).unwrap();
    let to = out.buffer.pointer(T::DTYPE, MARGIN).unwrap();
    let grid = Grid::covering(len, len as u32).unwrap();
    // SAFETY: these are the kernel's parameters, and each thread has its elements.
    case.ok(unsafe { APPLY.launch(&[cpp_type], grid, &[&to, &from, &is_backward]) });
    out.read(case)
}

#[test]
fn forward_clears_negatives_and_keeps_nan() {
    if !ready() {
        return;
    }
    let x = [1.5, -2.0, 0.0, 0.1, -INF, INF];
    let case = case!("relu({x:?})");
    let got = apply(&case, "double", &x, false);
    case.close(&[1.5, 0.0, 0.0, 0.1, 0.0, INF], &got, 0.0);

    let case = case!("relu(NaN)").advice("`fmax` drops a NaN. Every comparison with one is false.");
    let got = apply(&case, "double", &[NAN], false);
    case.close(&[NAN], &got, 0.0);

    let x = [-3, 0, i64::MAX - 1];
    let case = case!("relu({x:?}) in int64").advice("Stay in `T`: a float cannot hold these.");
    case.equal(vec![0, 0, i64::MAX - 1], apply(&case, "i64", &x, false));
}

#[test]
fn backward_passes_the_gradient_above_the_threshold() {
    if !ready() {
        return;
    }
    let on_nan = "Every comparison with a NaN is false.";
    let on_blocked = "Choose between 0 and the gradient: multiplying by 0 turns inf into NaN.";
    for (grad, x, threshold, expected, advice) in [
        (2.0, 1.0, 0.0, 2.0, ""),
        (3.0, -1.0, 0.0, 0.0, ""),
        (4.0, 0.0, 0.0, 0.0, ""),
        (5.0, 0.25, 0.0, 5.0, ""),
        (5.0, 0.25, 0.25, 0.0, ""),
        (2.0, 1.0, 0.25, 2.0, ""),
        (6.0, NAN, 0.0, 6.0, on_nan),
        (INF, -1.0, 0.0, 0.0, on_blocked),
        (NAN, -1.0, 0.0, 0.0, on_blocked),
    ] {
        let case = case!("relu_backward({grad:?}, {x:?}, {threshold:?})").advice(advice);
        let arguments = [grad, x, threshold].map(|number: f64| number as f32);
        let got = apply(&case, "float", &arguments, true);
        case.close(&[expected], &got, 0.0);
    }
}
