//! Calling a CUDA kernel on arrays that are made, and compared afterwards, on the device.

mod arrays;
mod counts;
mod probe;

use std::cell::RefCell;

use anyhow::{Context, Result, bail};
use minitorch_kernels::cuda::{self, BackendKind};
use minitorch_protocol::{Numbers, Pick, Reply, Work};

pub use probe::probe;

use crate::Kernel;
use crate::limits::Limits;
use arrays::Array;

/// Reading this much leaves nothing else in any GPU's L2 cache, and nothing to write back.
const FLUSH_BYTES: usize = 256 << 20;

/// Long enough for the host to queue a whole call, so that its delays are not timed.
const HEAD_START_NANOSECONDS: u64 = 300_000;

thread_local! {
    static LAST_CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

struct Call {
    work: Work,
    inputs: [Numbers; 2],
    arrays: [Array; 3],
    picked: Array,
    changes: Array,
    flush: Array,
}

pub fn describe() -> Result<Reply> {
    let limits = Limits::of_gpu(0)?;
    Ok(Reply::Described {
        name: cuda::properties(0)?.name.clone(),
        bytes_per_second: limits.copy_bandwidth,
        flops_per_second: limits.peak_flops,
        has_vendor: cuda::backend()?.to_string().contains("with cuBLAS"),
    })
}

pub fn call(kernel: Kernel, work: Work, inputs: [Numbers; 2]) -> Result<Reply> {
    let Kernel::Cuda(kernel) = kernel else {
        bail!("that is no CUDA kernel.")
    };
    let is_simulated = cuda::backend()?.kind() == BackendKind::Simulator;
    let mut call = match LAST_CALL.take().filter(|last| last.work == work) {
        Some(last) => Call { inputs, ..last },
        None => Call::new(work, inputs, if is_simulated { 0 } else { FLUSH_BYTES })?,
    };
    let [a, b, out] = &mut call.arrays;
    call.changes.buffer.write(0, &[0; 4])?;
    // First, so that a kernel which runs ahead on another stream finds no inputs yet.
    let _wait = (!is_simulated)
        .then(|| probe::spin(HEAD_START_NANOSECONDS))
        .transpose()?;
    a.fill(inputs[0])?;
    b.fill(inputs[1])?;
    out.poison()?;
    call.flush.sweep(&call.changes)?;

    let mut launch = || kernel(work, &a.buffer, &b.buffer, &mut out.buffer);
    let reply = if is_simulated {
        Reply::Called {
            seconds: 0.0,
            until_idle: 0.0,
            counts: Some(counts::of(launch)?),
        }
    } else {
        let stream = cuda::current_stream(0)?;
        let start = stream.record_event()?;
        launch()?;
        let end = stream.record_event()?;
        cuda::synchronize(0)?;
        let idle = stream.record_event()?;
        let [seconds, until_idle] = [end.elapsed_since(&start)?, idle.elapsed_since(&start)?]
            .map(|time| time.as_secs_f64());
        Reply::Called {
            seconds,
            until_idle,
            counts: None,
        }
    };
    LAST_CALL.set(Some(call));
    Ok(reply)
}

pub fn fetch(pick: Pick, shared: &mut [f32]) -> Result<Reply> {
    LAST_CALL.with_borrow(|call| {
        let Call {
            inputs,
            arrays: [a, b, out],
            picked,
            changes,
            ..
        } = call.as_ref().context("nothing has been called")?;
        cuda::synchronize(0)?;
        a.compare(inputs[0], changes)?;
        b.compare(inputs[1], changes)?;
        out.gather(pick, picked)?;
        picked.buffer.read(
            0,
            bytemuck::cast_slice_mut(&mut shared[..pick.count * pick.width]),
        )?;
        let mut count = [0; 4];
        changes.buffer.read(0, &mut count)?;
        Ok(Reply::Fetched {
            inputs_intact: count == [0; 4],
        })
    })
}

impl Call {
    fn new(work: Work, inputs: [Numbers; 2], flush_bytes: usize) -> Result<Self> {
        // Fresh memory, so that a worker which has served long starts as a new one does.
        cuda::empty_cache(0)?;
        let [a, b, out] = work.lens().map(|len| Array::new(len, work.element_size()));
        let (picked, changes) = (Array::new(work.lens()[2], 4)?, Array::new(1, 4)?);
        let flush = Array::new(flush_bytes / 4, 4)?;
        flush.poison()?;
        Ok(Self {
            work,
            inputs,
            arrays: [a?, b?, out?],
            picked,
            changes,
            flush,
        })
    }
}
