//! Answering the grader's requests.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::{env, process};

use anyhow::{Context, Result, bail};
use memmap2::MmapMut;
use minitorch_protocol::{REPLY, Reply, Request, VERSION, WRONG_VERSION};

#[cfg(feature = "cuda-kernels")]
use crate::device;
use crate::{Kernel, cpu};

/// Answers requests until there are no more, calling the kernels that `find` knows by name.
pub fn serve(find: impl Fn(&str) -> Option<Kernel>) -> Result<()> {
    let numbers: Vec<i32> = env::args()
        .skip(1)
        .filter_map(|it| it.parse().ok())
        .collect();
    let [version, descriptor] = numbers[..] else {
        bail!("this program is started by `minitorch bench` and `minitorch grade`.");
    };
    if version != VERSION as i32 {
        process::exit(WRONG_VERSION);
    }
    let mut shared = map(descriptor)?;
    let find = |name: &str| find(name).with_context(|| format!("this build has no {name}."));
    for line in io::stdin().lines() {
        let request = serde_json::from_str(&line?)?;
        let shared = bytemuck::cast_slice_mut(&mut shared);
        let reply = match panic::catch_unwind(AssertUnwindSafe(|| answer(request, shared, &find))) {
            Ok(reply) => reply.unwrap_or_else(|error| Reply::Failed(format!("{error:#}"))),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or(panic.downcast_ref::<&str>().copied());
                Reply::Failed(format!("it panicked: {}", message.unwrap_or_default()))
            }
        };
        // The kernel may have printed half a line.
        let line = format!("\n{REPLY}{}\n", serde_json::to_string(&reply)?);
        io::stdout().write_all(line.as_bytes())?;
    }
    Ok(())
}

fn answer(
    request: Request,
    shared: &mut [f32],
    find: &dyn Fn(&str) -> Result<Kernel>,
) -> Result<Reply> {
    match request {
        Request::DescribeCpu => cpu::describe(),
        Request::CallCpu { kernel, work } => cpu::call(find(&kernel)?, work, shared),
        #[cfg(feature = "cuda-kernels")]
        Request::DescribeGpu => device::describe(),
        #[cfg(feature = "cuda-kernels")]
        Request::Probe => device::probe(),
        #[cfg(feature = "cuda-kernels")]
        Request::CallCuda {
            kernel,
            work,
            inputs,
        } => device::call(find(&kernel)?, work, inputs),
        #[cfg(feature = "cuda-kernels")]
        Request::Fetch(pick) => device::fetch(pick, shared),
        #[cfg(not(feature = "cuda-kernels"))]
        _ => bail!("this build has no CUDA kernels."),
    }
}

#[cfg(unix)]
fn map(descriptor: i32) -> Result<MmapMut> {
    // SAFETY: the grader keeps the file's size, and touches it only while this process is stopped.
    unsafe { MmapMut::map_mut(descriptor) }.context("cannot map the grader's memory")
}

#[cfg(not(unix))]
fn map(_descriptor: i32) -> Result<MmapMut> {
    bail!("timing kernels needs Linux, macOS or WSL.")
}
