//! Arrays on the device, and what the simulator counts while kernels work on them.

use std::marker::PhantomData;
use std::process::Command;

use exercises::Case;
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, BackendKind, Counts, DeviceBuffer};
use minitorch_kernels::element::Element;
use minitorch_kernels::work::Dense;

/// Copies `values` to a buffer of just their size on the current device.
pub fn upload<T: Element>(values: &[T]) -> DeviceBuffer {
    let stored: Vec<T::Stored> = values.iter().map(|value| value.store()).collect();
    let bytes = bytemuck::cast_slice(&stored);
    let mut buffer = DeviceBuffer::new(cuda::current_device(), bytes.len()).unwrap();
    buffer.write(0, bytes).unwrap();
    buffer
}

/// Room for a kernel's results, full of a value that no result has, with a margin on both sides.
pub struct Output<T> {
    pub buffer: DeviceBuffer,
    element: PhantomData<T>,
}

/// How many elements lie before and after an output's own.
pub const MARGIN: usize = 16;

/// NaN in every float type, and -1 in every signed one.
const POISON: u8 = 0xff;

impl<T: Element> Output<T> {
    pub fn poisoned(len: usize) -> Self {
        let buffer = upload(&vec![POISON; (len + 2 * MARGIN) * T::DTYPE.size()]);
        Self {
            buffer,
            element: PhantomData,
        }
    }

    pub fn dense(&mut self) -> Dense<&mut DeviceBuffer> {
        Dense {
            memory: &mut self.buffer,
            dtype: T::DTYPE,
            offset: MARGIN,
        }
    }

    /// Waits for the kernels and returns their results. Fails if they were faulty.
    #[track_caller]
    pub fn read(&self, case: &Case) -> Vec<T> {
        let mut bytes = vec![0; self.buffer.nbytes()];
        case.ok(self.buffer.read(0, &mut bytes));
        let (size, margin) = (T::DTYPE.size(), MARGIN * T::DTYPE.size());
        let (before, rest) = bytes.split_at(margin);
        let (own, after) = rest.split_at(rest.len() - margin);
        let is_intact = before.iter().chain(after).all(|&byte| byte == POISON);
        case.require(
            is_intact,
            "no write outside the output",
            "one just before or after it",
        );
        own.chunks(size)
            .map(|bytes| T::load(bytemuck::pod_read_unaligned(bytes)))
            .collect()
    }
}

/// Returns whether this test is running on the simulator, and should go on.
///
/// A GPU can neither count accesses nor see a race. So there, this runs the test again in a process
/// of its own on the simulator, and fails if that does.
pub fn on_simulator() -> bool {
    if !crate::support::ready() {
        return false;
    }
    if cuda::backend().unwrap().kind() == BackendKind::Simulator {
        return true;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--exact", std::thread::current().name().unwrap()])
        .env("MINITORCH_CUDA", "sim");
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    if !String::from_utf8_lossy(&output.stderr).contains("backend: ") {
        exercises::skip("the simulator cannot start here: see `minitorch doctor`");
    } else if !output.status.success() {
        let failure = report
            .split_once("panicked at")
            .and_then(|(_, rest)| rest.split_once('\n'));
        let failure = failure.map_or(&*report, |(_, rest)| rest);
        panic!("{}", failure.split("\nnote: ").next().unwrap_or(failure));
    }
    false
}

/// Returns the simulator's counts for the first kernel that `work` launches.
#[track_caller]
pub fn counts(case: &Case, work: impl FnOnce() -> Result<()>) -> Counts {
    case.ok(cuda::count_launches(work))[0].total
}

/// Fails unless a count is at most `limit`.
#[track_caller]
pub fn at_most(case: &Case, what: &str, limit: f64, count: f64) {
    case.require(
        count <= limit,
        format!("at most {limit} {what}"),
        format!("{count}"),
    );
}
