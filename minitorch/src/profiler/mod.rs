//! Where the time goes: a dispatch key that times every call, on the host and on a GPU.

mod chrome;
pub mod log;
mod table;

use std::time::Duration;

pub use table::{Row, self_costs};

use crate::dispatch::{Call, Dispatcher, FromValue, Key, Outputs, including};
use crate::{Device, Result, ScopeGuard};

/// The calls that [`profile`] saw. It prints as a table, with a row for each operator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// In the order in which they began.
    pub spans: Vec<Span>,
}

/// One call of an operator, or one [`label`]. Its costs include those of the calls that it made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// The operator's full name, or the label.
    pub name: String,
    /// The sizes of the tensors among its arguments.
    pub inputs: Vec<Vec<usize>>,
    /// Where it was computed. For a label, the CPU.
    pub device: Device,
    /// How many spans were open when it began.
    pub depth: usize,
    /// When the host was inside the call.
    pub on_host: Interval,
    /// For a call on a device with events, such as a GPU: from when its stream reached the call's
    /// work until it had finished it. That includes any time for which it waited for the host.
    pub on_gpu: Option<Interval>,
    /// How many blocks its device's allocator had to get from the system meanwhile, for any thread.
    /// A label counts none.
    pub misses: u64,
}

/// A stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    /// When it began, counted from the start of the profile.
    pub start: Duration,
    /// How long it took.
    pub duration: Duration,
}

/// Runs `body`, and returns its result with a span for every operator call that it made on this
/// thread. At the end it waits for the work that those calls queued on a GPU.
///
/// A profile inside another keeps its spans to itself.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::profiler::profile;
///
/// let x = Tensor::ones([2, 3])?;
/// let (_, calls) = profile(|| x.exp())?;
/// assert_eq!(calls.spans[0].name, "aten::exp");
/// assert_eq!(calls.spans[0].inputs, [[2, 3]]);
/// # Ok::<(), minitorch::Error>(())
/// ```
pub fn profile<T>(body: impl FnOnce() -> Result<T>) -> Result<(T, Profile)> {
    let (result, spans) = log::collect(|| including(Key::Profiler, body))?;
    Ok((result, Profile { spans }))
}

/// Runs `body` as a span of its own, as `torch.profiler.record_function` does. Outside a profile it
/// only runs `body`.
pub fn label<T>(name: &str, body: impl FnOnce() -> T) -> T {
    let span = log::open_label(name);
    let _close = ScopeGuard::new(|| log::close(span));
    body()
}

pub(crate) fn register(dispatcher: &Dispatcher) {
    dispatcher
        .register_fallback(Key::Profiler, profile_call)
        .expect("it is registered once");
}

/// The fallback for [`Key::Profiler`]: opens a span with [`log::open`], redispatches, and closes the
/// span with [`log::close`] however the call ends.
///
/// The span's device is the first that is not the CPU, among the `requested_device` and then the
/// devices of the call's tensors. If there is none, it is the CPU.
fn profile_call(call: &Call) -> Result<Outputs> {
    // exercise: allocator/profile
    let of_tensors = call.tensors().map(|tensor| tensor.device());
    let mut devices = requested_device(call).into_iter().chain(of_tensors);
    let span = log::open(
        call,
        devices
            .find(|&device| device != Device::Cpu)
            .unwrap_or_default(),
    );
    let _close = ScopeGuard::new(|| log::close(span));
    call.redispatch()
    // end exercise
}

/// Returns the call's `device` argument, if it has one.
fn requested_device(call: &Call) -> Option<Device> {
    call.args.iter().find_map(|&arg| Device::from_value(arg))
}
