use std::panic::{AssertUnwindSafe, catch_unwind};

use exercises::case;
use minitorch_kernels::cuda::{self, DeviceBuffer, memory_allocated};
use minitorch_kernels::element::DType;

use crate::arrays::on_simulator;
use crate::faults::queue_a_fault;
use crate::support::ready;

#[test]
fn dropping_a_buffer_frees_its_memory() {
    if !ready() {
        return;
    }
    let before = memory_allocated(0);
    for nbytes in [0, 1, 1000] {
        let case = case!("the bytes in use around a buffer of {nbytes}")
            .advice("An `Allocation` is like a raw pointer: dropping it frees nothing.");
        let buffer = case.ok(DeviceBuffer::new(0, nbytes));
        case.equal(before + nbytes, memory_allocated(0));
        drop(buffer);
        case.equal(before, memory_allocated(0));
    }
}

#[test]
fn dropping_does_not_wait_for_the_device() {
    if !on_simulator() {
        return;
    }
    let case = case!("a wait, after a faulty launch and then a drop").advice(
        "Did `drop` wait, and so take the kernel's error? The free joins the queue by itself.",
    );
    let buffer = case.ok(DeviceBuffer::new(0, 4));
    queue_a_fault(&case);
    drop(buffer);
    case.refused(cuda::synchronize(0), &["stray"]);
}

#[test]
fn dropping_does_not_panic_when_freeing_fails() {
    if !on_simulator() {
        return;
    }
    let case = case!("a buffer whose `free` returns an error").advice(
        "`drop` also runs while a panic unwinds, and a second panic then aborts the process. What \
         else can it do with a `Result`?",
    );
    // Freeing another library's memory waits for the device, and so meets the fault.
    let owner = case.ok(DeviceBuffer::new(0, 4));
    let pointer = case.ok(owner.pointer(DType::I32, 0));
    // SAFETY: these are the 4 bytes of `owner`, which outlives the buffer.
    let buffer = case.ok(unsafe { DeviceBuffer::foreign(0, pointer, 4, Box::new(())) });
    queue_a_fault(&case);
    let outcome = catch_unwind(AssertUnwindSafe(|| drop(buffer)));
    case.require(outcome.is_ok(), "no panic", "a panic in `drop`");
}
