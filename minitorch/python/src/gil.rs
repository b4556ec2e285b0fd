//! Letting other Python threads run while a kernel does.
//!
//! No deadlock can come of it, because nothing waits for the GIL while it holds a storage's lock:
//! kernels call no Python, and PyO3 puts off the release of an object that is dropped without it.

use minitorch::dispatch::Value;
use minitorch::{Device, Result, Tensor};
use pyo3::prelude::*;

use crate::errors::guarded;

/// Runs `work`, a call with the arguments `args`, [`guarded`].
///
/// It keeps the GIL if the call has at least one tensor and every one, lists included,
/// [`is_small`]. Otherwise it releases the GIL until `work` is done. A call with no tensor, like
/// `randn`, may make a result of any size.
pub fn compute<T: Send>(
    py: Python,
    args: &[Value],
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    // exercise: python/gil
    let mut tensors = args.iter().flat_map(|arg| arg.tensors()).peekable();
    let is_brief = tensors.peek().is_some() && tensors.all(is_small);
    guarded(|| if is_brief { work() } else { py.detach(work) })
    // end exercise
}

/// Any call may have to wait for a GPU, so no tensor there is small.
#[allow(dead_code, reason = "an exercise calls it")]
fn is_small(tensor: &Tensor) -> bool {
    tensor.numel() <= 256 && matches!(tensor.device(), Device::Cpu | Device::Meta)
}

/// Runs `work`, which may take any time, [`guarded`] and without the GIL.
pub fn wait<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    compute(py, &[], work)
}
