use exercises::case;
use minitorch::Result;
use minitorch::cuda::{self, Event, Stream};
use minitorch_kernels::cuda::{BackendKind, Grid, Kernel, Source};

use crate::has_two_devices;

const ADVICE: &str = "Which lines does a `?` skip? See \"Fix it\" in lab 3.";

static FAULTY: Kernel = Kernel::new(
    Source {
        path: "exercises/tests/ch23_pr_labs/faulty.cu",
        text: "__global__ void faulty(float* out) { out[threadIdx.x] = 1.0f; }",
        headers: &[],
    },
    "faulty",
);

fn record(device: usize) -> Result<Event> {
    Stream::default_of(device)?.record_event()
}

/// Returns an event on `device` that follows a write through a null pointer.
fn after_a_fault(device: usize) -> Result<Event> {
    // SAFETY: only the simulator runs this, and it stops a kernel before any stray access.
    cuda::on_device(device, || unsafe {
        FAULTY.launch(&[], Grid::covering(1, 1)?, &[&0_u64])
    })?;
    record(device)
}

#[test]
fn timing_across_devices_fails_and_leaves_the_device_alone() -> Result<()> {
    if !has_two_devices() {
        return Ok(());
    }
    for (own, from, to) in [(0, 0, 1), (1, 1, 0), (0, 1, 0), (1, 0, 1)] {
        let (start, end) = (record(from)?, record(to)?);
        cuda::set_device(own)?;
        let case = case!("the device after timing from cuda:{from} to cuda:{to}, on device {own}");
        case.refused(end.elapsed_since(&start), &["cuda:0", "cuda:1"]);
        case.advice(ADVICE).equal(own, cuda::current_device());
    }
    Ok(())
}

#[test]
fn a_kernel_s_fault_leaves_the_device_alone() -> Result<()> {
    if !has_two_devices() {
        return Ok(());
    }
    if cuda::backend()?.kind() != BackendKind::Simulator {
        exercises::skip("a real GPU does not recover from a fault; MINITORCH_CUDA=sim does");
        return Ok(());
    }
    let (start, end) = (record(1)?, after_a_fault(1)?);
    let case = case!("the device after `elapsed_since` reports a kernel's fault on cuda:1")
        .advice("The report shows one way to fail. Which other lines have one?");
    case.refused(end.elapsed_since(&start), &["faulty"]);
    case.equal(0, cuda::current_device());
    Ok(())
}

#[test]
fn success_still_leaves_the_device_alone() -> Result<()> {
    if !has_two_devices() {
        return Ok(());
    }
    for (own, other) in [(0, 1), (1, 0)] {
        let (start, end) = (record(other)?, record(other)?);
        cuda::set_device(own)?;
        let case = case!("the device after timing events of cuda:{other}, on device {own}");
        case.ok(end.elapsed_since(&start));
        case.equal(own, cuda::current_device());
    }
    Ok(())
}
