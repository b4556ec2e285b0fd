//! A fault as a marker. The simulator runs only the work that a wait needs, so a wait reports the
//! fault only if it had to wait for the faulty kernel.

use exercises::Case;
use minitorch_kernels::cuda::{self, DeviceBuffer, Grid, Kernel, Source, Stream};
use minitorch_kernels::element::DType;

/// Queues a kernel that fails, for the simulator to report to the next call that waits.
pub fn queue_a_fault(case: &Case) {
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

/// Runs `work` with `stream` current, and then goes back to the first device's default stream.
pub fn on<T>(stream: &Stream, work: impl FnOnce() -> T) -> T {
    cuda::set_stream(stream);
    let result = work();
    cuda::set_stream(&Stream::default_of(stream.device()).unwrap());
    cuda::set_stream(&Stream::default_of(0).unwrap());
    result
}

/// Takes the address of `buffer` for a launch on `stream`.
pub fn visit(case: &Case, buffer: &DeviceBuffer, stream: &Stream) {
    case.ok(on(stream, || buffer.pointer(DType::U8, 0)));
}
