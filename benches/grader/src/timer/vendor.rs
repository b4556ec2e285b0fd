//! The times of OpenBLAS and cuBLAS, which are shown for comparison and decide no score.

use std::path::Path;

use minitorch_protocol::{CUBLAS, OPENBLAS};

use super::call::{self, Extent};
use super::samples::Samples;
use super::worker::{Launcher, Stop};
use crate::outcome::Time;
use crate::problem::{Device, Problem, Work};

const CALLS: usize = 16;

pub struct Vendors {
    has_openblas: bool,
    has_cublas: bool,
    /// Each is measured once, however many students there are.
    known: Vec<((Device, Work), Option<Time>)>,
}

impl Vendors {
    pub fn new(has_openblas: bool, has_cublas: bool) -> Self {
        Self {
            has_openblas,
            has_cublas,
            known: Vec::new(),
        }
    }

    /// Returns the vendor's time for the work of `problem`. They have only the matrix products.
    pub fn time(
        &mut self,
        launcher: &mut Launcher,
        reference: &Path,
        problem: &Problem,
    ) -> Result<Option<Time>, Stop> {
        let key @ (device, work) = (problem.device, problem.work);
        let id = match (device, work) {
            (Device::Cpu, Work::Gemm(_)) if self.has_openblas => OPENBLAS,
            (Device::Cuda, Work::Gemm(_) | Work::HalfGemm(_)) if self.has_cublas => CUBLAS,
            _ => return Ok(None),
        };
        if let Some(&(_, time)) = self.known.iter().find(|(known, _)| *known == key) {
            return Ok(time);
        }
        // A process of its own, so that the library's threads cannot slow the reference.
        let (mut worker, vendor) = (launcher.start(reference)?, Problem { id, ..*problem });
        let call = |_| {
            let shared = &mut launcher.shared;
            Ok(call::checked(&mut worker, shared, &vendor, work, Extent::Sample)?.clocks)
        };
        let calls = Stop::or_reason((0..CALLS).map(call).collect())?;
        let time = calls.ok().map(|calls| Samples(calls).claimed());
        self.known.push((key, time));
        Ok(time)
    }
}
