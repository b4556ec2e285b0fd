//! Every operator against PyTorch, on each device, in the manner of PyTorch's `OpInfo` tests.
//!
//! `recorded/operators/README.md` says how to read a sample, add one, and run only some.

mod book;
mod conjugates;
mod differences;
mod edges;
mod fuzz;
#[path = "../support/cuda.rs"]
mod gpu;
mod harness;
mod large;
mod report;
mod second_derivatives;

use differences::{DIFFERENCES, Difference};
use harness::recording::{self, Recording, Sample};
use harness::replay;
use minitorch::backend::{Backend, DeviceInterface, DeviceMemory};
use minitorch::ops::{ENTRIES, Entry};
use minitorch::storage::Buffer;
use minitorch::{Device, Result, dispatcher, fake_mode};
use minitorch_kernels::cuda::{self, BackendKind};
use report::Report;

#[test]
fn each_declared_operator_is_recorded() {
    let mut report = Report::default();
    for operator in dispatcher().operators() {
        let schema = operator.schema();
        // Its argument is a generated kernel, so chapter 26 tests it on whole programs.
        if schema.name() == "fusion::launch" {
            continue;
        }
        // The Python suite compares the long tail with PyTorch directly.
        let is_long_tail = |entry: &Entry| entry.is_long_tail && entry.name == schema.name();
        if ENTRIES.iter().any(is_long_tail) {
            continue;
        }
        let problem = match recording::all()
            .iter()
            .find(|saved| saved.name() == schema.name())
        {
            None => "it is not recorded",
            Some(saved) if saved.schema != schema.to_string() => "it was declared otherwise",
            Some(saved) if saved.samples.iter().all(|sample| sample.expected.is_err()) => {
                "no sample succeeds in PyTorch; write some in recorded/operators/samples"
            }
            Some(_) => continue,
        };
        if recording::is_chosen(schema.name()) {
            report.add(schema.name(), problem.to_owned());
        }
    }
    report.finish("Run `python exercises/recorded/record.py operators/FAMILY`.");
}

#[test]
fn on_the_cpu() {
    replay_all(Device::Cpu, usize::MAX);
}

#[test]
fn on_meta() {
    replay_all(Device::Meta, usize::MAX);
}

/// An entry that outlives its difference would hide that difference coming back.
#[test]
fn each_listed_difference_still_exists() {
    if recording::filter().is_some() {
        return exercises::skip("MINITORCH_OPERATORS narrows the run");
    }
    let reports = [
        replay_all(Device::Cpu, usize::MAX),
        replay_all(Device::Meta, usize::MAX),
        edges::replay_all(Device::Cpu, usize::MAX),
    ];
    for Difference { reason, .. } in DIFFERENCES {
        let is_met = reports.iter().any(|report| report.excused.contains(reason));
        assert!(is_met, "no sample differs in this way any more: {reason}");
    }
}

/// Fake tensors need no GPU, so they may be on one that does not exist.
#[test]
fn on_fake_tensors() {
    fake_mode(|| replay_all(Device::Cuda(7), usize::MAX));
}

/// The simulator compiles a kernel for each dtype and layout. So it gets the first two samples that
/// succeed of each operator, one strided and one contiguous, unless the run is narrowed anyway.
#[test]
fn on_cuda() {
    if gpu::ready() {
        let limit = if is_simulated() && recording::filter().is_none() {
            2
        } else {
            usize::MAX
        };
        replay_all(Device::Cuda(0), limit);
    }
}

/// A device that has memory and no kernels, so that every operator goes through the CPU fallback.
#[test]
fn through_the_cpu_fallback() {
    struct Bare;

    impl DeviceInterface for Bare {
        fn allocate(&self, _index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
            Ok(Box::new(Buffer::new(nbytes)?))
        }
    }

    Backend::new("bare", &Bare).register().unwrap();
    replay_all(Device::PrivateUse1(0), usize::MAX);
}

fn is_simulated() -> bool {
    cuda::backend().unwrap().kind() == BackendKind::Simulator
}

/// Replays each operator's samples, until `limit` of them have been ones that succeed in PyTorch.
fn replay_all(device: Device, limit: usize) -> Report {
    let mut report = Report::default();
    for recording in recording::chosen() {
        for sample in up_to(recording, limit) {
            report.check(recording, sample, device, || {
                replay::replay(recording, sample, device)
            });
        }
    }
    report.finish(&format!("These differ from PyTorch on {device}."));
    report
}

fn up_to(recording: &Recording, limit: usize) -> impl Iterator<Item = &Sample> {
    let mut successes = 0;
    recording.samples.iter().take_while(move |sample| {
        let is_wanted = successes < limit;
        successes += usize::from(sample.expected.is_ok());
        is_wanted
    })
}
