//! Capturing a stream's launches, cuBLAS's among them, and launching them again.

use std::ptr::null_mut;

use cudarc::driver::sys;

use super::context::Context;
use super::status::check;
use crate::Result;
use crate::cuda::driver::{GraphId, StreamId};

pub fn begin_capture(stream: StreamId) -> Result<()> {
    Context::enter(stream.device)?;
    // The stricter modes forbid allocating and loading code meanwhile, even on other streams.
    let mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
    // SAFETY: the stream is this context's.
    let status = unsafe { sys::cuStreamBeginCapture_v2(stream.raw as _, mode) };
    check(status, "starting a capture")
}

pub fn end_capture(stream: StreamId) -> Result<GraphId> {
    Context::enter(stream.device)?;
    let mut description = null_mut();
    let mut executable = null_mut();
    // SAFETY: the stream is this context's, and each call writes one handle or takes one just
    // written. An executable graph does not need its description.
    unsafe {
        let status = sys::cuStreamEndCapture(stream.raw as _, &mut description);
        check(status, "ending a capture")?;
        let status = sys::cuGraphInstantiateWithFlags(&mut executable, description, 0);
        sys::cuGraphDestroy(description);
        check(status, "preparing a graph")?;
    }
    Ok(GraphId {
        device: stream.device,
        raw: executable as u64,
    })
}

/// # Safety
///
/// The allocations that the graph uses are still live.
pub unsafe fn launch(stream: StreamId, graph: GraphId) -> Result<()> {
    Context::enter(stream.device)?;
    // SAFETY: the handles are this context's, and the caller vouches for the memory.
    let status = unsafe { sys::cuGraphLaunch(graph.raw as _, stream.raw as _) };
    check(status, "launching a graph")
}

pub fn destroy(graph: GraphId) {
    if Context::enter(graph.device).is_ok() {
        // SAFETY: the handle's one owner is giving it up. The driver lets queued launches finish.
        unsafe { sys::cuGraphExecDestroy(graph.raw as _) };
    }
}
