use std::panic::{AssertUnwindSafe, catch_unwind};

use exercises::{Case, case};
use minitorch_kernels::cuda::{self, DeviceBuffer, Grid, Kernel, Source, memory_allocated};
use minitorch_kernels::element::DType;

use crate::arrays::on_simulator;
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

/// Queues a kernel that fails, for the simulator to report to the next call that waits.
fn queue_a_fault(case: &Case) {
    const TEXT: &str = "__global__ void stray(int* nowhere) { *nowhere = 1; }";
    static STRAY: Kernel = Kernel::new(
        Source {
            path: "stray.cu",
            text: TEXT,
            headers: &[],
        },
        "stray",
    );
    let grid = Grid {
        blocks: [1; 3],
        threads: [1; 3],
        shared_bytes: 0,
    };
    // SAFETY: the kernel takes one pointer, and the simulator stops the write before it happens.
    case.ok(unsafe { STRAY.launch(&[], grid, &[&0_u64]) });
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
