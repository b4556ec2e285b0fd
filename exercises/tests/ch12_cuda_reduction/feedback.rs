//! What a kernel's author can count on: `INFINITY`, and advice that fits the failure.

use std::panic::{AssertUnwindSafe, catch_unwind};

use exercises::{Symptom, case};
use minitorch_kernels::cuda::{Grid, Header, Kernel, Source};
use minitorch_kernels::element::DType::F32;

use crate::arrays::{MARGIN, Output, on_simulator};

/// Tests a kernel of two threads that should store minus infinity. Returns the failure, if any.
fn failure_of(text: &'static str) -> Option<String> {
    let source = Source {
        path: "sample.cu",
        text,
        headers: &[Header {
            name: "common.cuh",
            text: include_str!("../../../kernels/src/cuda/common.cuh"),
        }],
    };
    let test = || {
        let case = case!("a sample")
            .advice("In general.")
            .advice_on(Symptom::Race, "On a race.")
            .advice_on(Symptom::WrongValue, "On a wrong value.");
        let out = Output::<f32>::poisoned(1);
        let to = out.buffer.pointer(F32, MARGIN).unwrap();
        let grid = Grid::covering(2, 2).unwrap();
        // SAFETY: each sample takes one pointer, and writes one element.
        case.ok(unsafe { Kernel::new(source, "sample").launch(&[], grid, &[&to]) });
        case.close(&[f64::NEG_INFINITY], &out.read(&case), 0.0);
    };
    let panic = catch_unwind(AssertUnwindSafe(test)).err()?;
    Some(*panic.downcast::<String>().unwrap())
}

#[test]
fn a_kernel_can_name_infinity() {
    if !on_simulator() {
        return;
    }
    let text = "#include \"common.cuh\"
        __global__ void sample(float* out) { if (threadIdx.x == 0) *out = -INFINITY; }";
    assert_eq!(failure_of(text), None);
}

#[test]
fn advice_follows_the_symptom() {
    if !on_simulator() {
        return;
    }
    for (text, expected) in [
        ("__global__ void sample(float* out) { *out = 1 }", None),
        (
            "__global__ void sample(float* out) { *out = 1; }",
            Some("On a race."),
        ),
        (
            "__global__ void sample(float* out) { if (threadIdx.x == 0) *out = 1; }",
            Some("On a wrong value."),
        ),
        (
            "__global__ void sample(float* out) { *out = 1; out[1000] = 1; }",
            Some("In general."),
        ),
    ] {
        let failure = failure_of(text).unwrap();
        for advice in ["In general.", "On a race.", "On a wrong value."] {
            let is_expected = expected == Some(advice);
            assert_eq!(failure.contains(advice), is_expected, "{failure}");
        }
    }
}
