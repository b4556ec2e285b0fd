//! What the maintainers' CUDA tests share.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use minitorch_kernels::cuda::{self, BackendKind, DeviceBuffer};

/// Starts a GPU or else the simulator, and returns this test's turn to use it.
pub fn ready() -> Option<MutexGuard<'static, ()>> {
    static DEVICES: Mutex<()> = Mutex::new(());
    let turn = DEVICES.lock().unwrap_or_else(PoisonError::into_inner);
    let started = cuda::backend().or_else(|_| cuda::select_backend(BackendKind::Simulator));
    started
        .inspect_err(|error| skip(&error.to_string()))
        .ok()
        .map(|_| turn)
}

pub fn skip(reason: &str) {
    let (thread, reason) = (std::thread::current(), reason.replace('\n', " "));
    let line = format!(
        "\nskipped: {}: {reason}\n",
        thread.name().unwrap_or("a test")
    );
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

pub fn upload<T: Pod>(values: &[T]) -> DeviceBuffer {
    let mut buffer = DeviceBuffer::new(0, size_of_val(values)).unwrap();
    buffer.write(0, bytemuck::cast_slice(values)).unwrap();
    buffer
}

pub fn download<T: Pod>(buffer: &DeviceBuffer, first: usize, len: usize) -> Vec<T> {
    let mut values = vec![T::zeroed(); len];
    buffer
        .read(
            first * size_of::<T>(),
            bytemuck::cast_slice_mut(&mut values),
        )
        .unwrap();
    values
}
