//! Calling a CPU kernel on the arrays that the grader laid out.

use std::fs;
use std::time::Instant;

use anyhow::{Result, bail};
use minitorch_kernels::cpu::{num_threads, simd_level};
use minitorch_protocol::{Reply, Work};

use crate::Kernel;
use crate::limits::Limits;

pub fn describe() -> Result<Reply> {
    let details = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = details
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let model = model.map_or(std::env::consts::ARCH, |(_, model)| model.trim());
    let limits = Limits::of_cpu(num_threads());
    Ok(Reply::Described {
        name: format!("{model} ({}, {} threads)", simd_level(), num_threads()),
        bytes_per_second: limits.copy_bandwidth,
        flops_per_second: limits.peak_flops,
        #[cfg(feature = "cpu-gemm")]
        has_vendor: crate::openblas::is_installed(),
        #[cfg(not(feature = "cpu-gemm"))]
        has_vendor: false,
    })
}

pub fn call(kernel: Kernel, work: Work, shared: &mut [f32]) -> Result<Reply> {
    #[allow(
        irrefutable_let_patterns,
        reason = "before chapter 11 there is no other kind"
    )]
    let Kernel::Cpu(kernel) = kernel else {
        bail!("that is no CPU kernel.")
    };
    let [a, b, out] = shared.get_disjoint_mut(work.places())?;
    #[cfg(target_os = "linux")]
    move_to_first_core();
    let start = Instant::now();
    kernel(work, a, b, out)?;
    let seconds = start.elapsed().as_secs_f64();
    Ok(Reply::Called {
        seconds,
        until_idle: seconds,
        counts: None,
    })
}

/// Cores differ in what shares them, so every worker begins a call on the same one. The thread does
/// not stay bound to it, since any that the kernel starts would be too.
#[cfg(target_os = "linux")]
fn move_to_first_core() {
    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: zeros are an empty set, each call is given a whole one, and no core is out of range.
    unsafe {
        let [mut all, mut first]: [libc::cpu_set_t; 2] = std::mem::zeroed();
        libc::sched_getaffinity(0, SIZE, &mut all);
        if let Some(core) = (0..8 * SIZE).find(|&core| libc::CPU_ISSET(core, &all)) {
            libc::CPU_SET(core, &mut first);
            libc::sched_setaffinity(0, SIZE, &first);
            libc::sched_setaffinity(0, SIZE, &all);
        }
    }
}
