//! Gradients of gradients, against finite differences.

use minitorch::autograd::gradgradcheck;
use minitorch::{DType, Device, Tensor};

use crate::harness::argument::{Argument, build_all};
use crate::harness::compare::{Aspect, Mismatch};
use crate::harness::recording::{self, Sample};
use crate::harness::replay::call_recorded;
use crate::report::Report;

#[test]
fn agree_with_finite_differences() {
    let mut report = Report::default();
    for recording in recording::chosen() {
        let Some(sample) = recording.samples.iter().find(|sample| is_smooth(sample)) else {
            continue;
        };
        let operator = recording.operator();
        let first_result = |inputs: &[Tensor]| {
            Ok(call_recorded(&operator, sample, inputs, Device::Cpu)?.remove(0))
        };
        report.check(recording, sample, Device::Cpu, || {
            gradgradcheck(first_result, &build_all(&sample.arguments, Device::Cpu)?).map_err(
                |error| Mismatch {
                    aspect: Aspect::Gradient,
                    details: error.to_string(),
                },
            )
        });
    }
    report.finish("These second derivatives are wrong.");
}

/// The `smooth` pool is positive, and has no ties and no whole numbers, where derivatives jump.
fn is_smooth(sample: &Sample) -> bool {
    let mut inputs = sample.arguments.iter().flat_map(Argument::inputs);
    sample
        .expected
        .as_ref()
        .is_ok_and(|success| !success.gradients.is_empty())
        && inputs.any(|input| input.dtype == DType::F64 && input.pool == "smooth")
}
