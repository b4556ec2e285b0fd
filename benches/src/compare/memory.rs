//! The peak memory of a training loop: resident pages on a CPU, and on a GPU all that the library's
//! allocator holds.

use std::fs;

use anyhow::{Context, Result};
use minitorch::{Device, memory};

use crate::peer::Peers;
use crate::results::Memory;
use crate::works::{self, STEPS};

const STATUS: &str = "/proc/self/status";

pub fn is_measurable(device: Device) -> bool {
    device != Device::Cpu || resident("VmHWM").is_ok()
}

/// Measures both sides, from before they make their inputs.
pub fn of_training(device: Device, peers: &mut Peers) -> Result<Memory> {
    // A small network first brings in the code and the threads, which are not the loop's.
    let (warm_up, work) = (works::training(256, 128), works::training(2048, 2048));
    warm_up.prepare(device)?()?;
    peers.prepare(&warm_up)?;

    let before = reset_peak(device)?;
    let mut step = work.prepare(device)?;
    let mut ours = [0; 2];
    for (bytes, steps) in ours.iter_mut().zip([STEPS[0], STEPS[1] - STEPS[0]]) {
        (0..steps).try_for_each(|_| step().map(drop))?;
        *bytes = peak(device)?.saturating_sub(before);
    }
    let torch = peers.memory(&work)?;
    Ok(Memory {
        name: work.name,
        steps: STEPS,
        ours,
        torch,
    })
}

/// Forgets the peak so far, and returns the bytes in use.
fn reset_peak(device: Device) -> Result<usize> {
    memory::empty_cache(device)?;
    if device != Device::Cpu {
        memory::reset_peaks(device)?;
        return peak(device);
    }
    fs::write("/proc/self/clear_refs", "5").context("cannot reset the peak of resident memory")?;
    resident("VmRSS")
}

fn peak(device: Device) -> Result<usize> {
    if device == Device::Cpu {
        resident("VmHWM")
    } else {
        Ok(memory::stats(device)?.peak_reserved)
    }
}

fn resident(field: &str) -> Result<usize> {
    let status = fs::read_to_string(STATUS)?;
    let line = status.lines().find(|line| line.starts_with(field));
    let kibibytes = line.and_then(|line| line.split_whitespace().nth(1)?.parse::<usize>().ok());
    Ok(1024 * kibibytes.with_context(|| format!("{STATUS} has no {field}"))?)
}
