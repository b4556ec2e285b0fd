//! Choosing where a test's CUDA kernels run.

use std::cell::OnceCell;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use minitorch_kernels::cuda::{self, BackendKind};

/// Returns whether CUDA kernels can run: on a GPU if there is one, else on the simulator, unless
/// `MINITORCH_CUDA` chooses. If not, it reports the test as skipped, and the test should return.
///
/// Call it on the test's own thread. Tests that have called it run one at a time, because a
/// kernel's fault is reported to whoever next waits for the device.
pub fn ready() -> bool {
    static STARTED: OnceLock<Result<(), String>> = OnceLock::new();
    static DEVICES: Mutex<()> = Mutex::new(());
    thread_local! {
        static TURN: OnceCell<MutexGuard<'static, ()>> = const { OnceCell::new() };
    }

    if let Err(reason) = STARTED.get_or_init(start) {
        exercises::skip(reason);
        return false;
    }
    TURN.with(|turn| {
        turn.get_or_init(|| DEVICES.lock().unwrap_or_else(PoisonError::into_inner));
    });
    if cuda::backend().is_ok_and(|backend| backend.kind() == BackendKind::Simulator) {
        for device in 0..cuda::device_count().unwrap() {
            let _left_by_a_failed_test = cuda::synchronize(device);
        }
    }
    true
}

/// Returns whether there are two devices. If not, it reports the test as skipped.
#[allow(dead_code, reason = "most chapters need one device")]
pub fn has_two_devices() -> bool {
    let count = cuda::device_count().unwrap();
    if count < 2 {
        exercises::skip("it needs two devices; MINITORCH_CUDA=sim has them");
    }
    count >= 2
}

fn start() -> Result<(), String> {
    let backend = match BackendKind::from_environment().unwrap() {
        // Whoever asked for one backend wants to hear that it is missing.
        Some(kind) => cuda::select_backend(kind).unwrap(),
        None => cuda::select_backend(BackendKind::Gpu)
            .or_else(|_| cuda::select_backend(BackendKind::Simulator))
            .map_err(|error| format!("there is no GPU, and no simulator: {error}"))?,
    };
    std::io::stderr()
        .write_all(format!("\nbackend: {backend}\n").as_bytes())
        .unwrap();
    Ok(())
}
