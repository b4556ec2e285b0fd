//! Every operator at the edges of each dtype's range, at exact powers, at ties and at zeros: its
//! values, and its first and second gradients.

mod accuracy;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use minitorch::autograd::{Graph, grad};
use minitorch::{DType, Device, Result, Tensor};

use crate::harness::argument::{Input, build_all, call};
use crate::harness::compare::{Aspect, Mismatch, Verdict, equal};
use crate::harness::recording::{self, Elements, Numbers, Recording, Sample, Success};
use crate::harness::replay::{self, GRADIENT_ORDINAL, call_recorded};
use crate::report::Report;
use crate::{gpu, is_simulated, up_to};

/// The place in the pool of the first gradient's own gradient, as in `edge_outcome.py`.
const SECOND_ORDINAL: usize = 6;

#[test]
fn on_the_cpu() {
    replay_all(Device::Cpu, usize::MAX);
}

/// The simulator gets each operator's first sample, unless the run is narrowed.
#[test]
fn on_cuda() {
    if gpu::ready() {
        let is_limited = is_simulated() && recording::filter().is_none();
        replay_all(Device::Cuda(0), if is_limited { 1 } else { usize::MAX });
    }
}

/// The recordings are from PyTorch's CPU, which rounds a term of a sum to a half first. Its CUDA
/// kernel takes the number as a `float32`: see `opmath_gpu_kernel_with_scalars`.
#[test]
fn a_number_is_added_to_halves_as_on_each_of_pytorchs_devices() -> Result<()> {
    let results = |device: Device| -> Result<Vec<f32>> {
        let x = Tensor::full_with([1], -60000.0, DType::F16, device)?;
        let sums = [(&x + 70000.0)?, (&x - -70000.0)?, (-70000.0 - &x)?];
        Tensor::cat(&sums)?.to_dtype(DType::F32)?.to_vec()
    };
    let infinity = f32::INFINITY;
    assert_eq!(results(Device::Cpu)?, [infinity, infinity, -infinity]);
    if gpu::ready() {
        assert_eq!(results(Device::Cuda(0))?, [10000.0, 10000.0, -10000.0]);
    }
    Ok(())
}

pub fn replay_all(device: Device, limit: usize) -> Report {
    static EDGES: LazyLock<Vec<Recording>> = LazyLock::new(|| {
        let families: BTreeSet<_> = recording::all().iter().map(|saved| &saved.family).collect();
        let read = |family: &String| recording::read_file(family, &format!("edges/{family}"));
        families.into_iter().flat_map(read).collect()
    });
    let mut report = Report::default();
    for recording in EDGES.iter().filter(|saved| saved.is_chosen()) {
        for sample in up_to(recording, limit) {
            report.check(recording, sample, device, || {
                replay(recording, sample, device)
            });
        }
    }
    report.finish(&format!(
        "At the edges, these differ from PyTorch on {device}."
    ));
    report
}

fn replay(recording: &Recording, sample: &Sample, device: Device) -> Verdict {
    let Ok(expected) = &sample.expected else {
        return replay::replay(recording, sample, device);
    };
    let inputs = build_all(&sample.arguments, device)?;
    let outputs = call(&recording.operator(), &sample.arguments, &inputs, device)?;
    equal(Aspect::Sizes, expected.outputs.len(), outputs.len())?;
    let aspect = if recording.operator().schema().name().contains("_backward") {
        Aspect::Gradient
    } else {
        Aspect::Elements
    };
    for (output, got) in expected.outputs.iter().zip(&outputs) {
        equal(Aspect::DType, output.like.dtype, got.dtype())?;
        equal(Aspect::Sizes, output.like.layout.sizes(), got.sizes())?;
        if let Elements::Exactly(numbers) = &output.elements {
            accuracy::compare(aspect, numbers, got)?;
        }
    }
    if expected.gradients.is_empty() {
        return Ok(());
    }
    gradients(recording, sample, expected, device)
}

fn gradients(
    recording: &Recording,
    sample: &Sample,
    expected: &Success,
    device: Device,
) -> Verdict {
    let inputs = build_all(&sample.arguments, device)?;
    let places: Vec<_> = expected.gradients.iter().map(|&(place, _)| place).collect();
    let mut leaves = Vec::new();
    for &place in &places {
        inputs[place].requires_grad_(true)?;
        leaves.push(&inputs[place]);
    }
    let outputs = call_recorded(&recording.operator(), sample, &inputs, device)?;

    let first = differentiate((0..).zip(&outputs), GRADIENT_ORDINAL, &leaves)?;
    compare_gradients("d", &expected.gradients, &first)?;
    if expected.second_gradients.is_empty() {
        return Ok(());
    }
    let second = differentiate(places.into_iter().zip(&first), SECOND_ORDINAL, &leaves)?;
    compare_gradients("dd", &expected.second_gradients, &second)
}

/// Returns the gradients of `leaves`, given the gradient of each numbered output that PyTorch had.
fn differentiate<'a>(
    outputs: impl Iterator<Item = (usize, &'a Tensor)>,
    ordinal: usize,
    leaves: &[&Tensor],
) -> Result<Vec<Tensor>> {
    let mut weighted = Vec::new();
    for (n, output) in outputs.filter(|(_, output)| output.requires_grad()) {
        weighted.push((
            output,
            Input::like(output).build(ordinal + n, output.device())?,
        ));
    }
    let roots: Vec<_> = weighted
        .iter()
        .map(|(output, weight)| (*output, Some(weight)))
        .collect();
    let found = if roots.is_empty() {
        vec![None; leaves.len()]
    } else {
        grad(&roots, leaves, Graph::Create)?
    };
    let or_zeros =
        |(found, leaf): (Option<Tensor>, &&Tensor)| found.map_or_else(|| leaf.zeros_like(), Ok);
    found.into_iter().zip(leaves).map(or_zeros).collect()
}

fn compare_gradients(prefix: &str, expected: &[(usize, Numbers)], found: &[Tensor]) -> Verdict {
    for ((place, numbers), got) in expected.iter().zip(found) {
        accuracy::compare(Aspect::Gradient, numbers, got).map_err(|mismatch| Mismatch {
            details: format!("{prefix}{place}: {}", mismatch.details),
            ..mismatch
        })?;
    }
    Ok(())
}
