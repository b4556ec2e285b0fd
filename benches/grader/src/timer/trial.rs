//! One submission on one problem: its checks, its rounds against the reference, and who is to blame.

use std::path::Path;
use std::time::{Duration, Instant};

use minitorch_protocol::{Reply, Request};

use super::Timer;
use super::call::{self, Extent};
use super::lock::{Lock, nap};
use super::samples::{Clocks, Samples};
use super::worker::{Stop, Worker};
use crate::outcome::{Cause, Failure, Flag, Hardware, Time, Timing};
use crate::problem::{Device, Problem, Work};

/// Rounds go on until there are enough and the ratio has settled, or the budget is spent.
const FEWEST_ROUNDS: usize = 3;
const ENOUGH_ROUNDS: usize = 16;

/// The budget for a kernel that seems to work outside its clock.
const SCRUTINY: Duration = Duration::from_secs(10);

/// A ratio whose noise is this many times the settled one is flagged.
const NOISY: f64 = 4.0;

/// The most of a GPU's time that others may take.
const BUSY: f64 = 0.05;
const BUSY_ADVICE: &str = "See which with `nvidia-smi`, and time it again when that is done.";

/// How often the rounds are begun, if each time another program comes to use the GPU.
const ATTEMPTS: usize = 3;

const VENDOR_LIBRARIES: &[&str] = &[
    "libcublas",
    "libcudnn",
    "libblas",
    "libopenblas",
    "libmkl",
    "libblis",
];

/// Returns the noise at which a ratio has settled. None is reported as less, since one process
/// differs from the next by about this much.
fn settled(device: Device) -> f64 {
    if device == Device::Cpu { 0.015 } else { 0.005 }
}

impl Timer {
    /// `worker` is the submission's, which is started if need be, and ended by any failure.
    pub(super) fn judge(
        &mut self,
        built: &Path,
        worker: &mut Option<Worker>,
        problem: &Problem,
    ) -> Result<Timing, Stop> {
        let hardware = self
            .machine
            .hardware(problem.device)
            .cloned()
            .ok_or_else(|| {
                Stop::Fault(format!("There is no GPU to time it on: {}", self.no_gpu))
            })?;
        let _lock = Lock::take(problem.device)?;
        self.wait_for(problem.device)?;
        let mut student = worker
            .take()
            .map_or_else(|| self.launcher.start(built), Ok)?;
        let timing = self.race(&mut student, problem, &hardware);
        if timing.as_ref().err().is_none_or(Stop::leaves_worker_sound) {
            *worker = Some(student);
        } else if let Err(Stop::Failed(Failure { cause, .. })) = timing
            && matches!(cause, Cause::Error | Cause::Crashed | Cause::OutOfTime)
            && self.has_reference
        {
            // A machine can cause these too. It is cleared if the reference runs in a new process.
            drop(student);
            let fresh = self.launcher.start(&self.reference_folder)?;
            let running = self.reference.replace(fresh);
            let control = self.call_reference(problem);
            self.reference = running;
            control?;
        }
        timing
    }

    fn race(
        &mut self,
        student: &mut Worker,
        problem: &Problem,
        hardware: &Hardware,
    ) -> Result<Timing, Stop> {
        let (work, device) = (problem.work, problem.device);
        for (work, extent) in [
            (problem.awkward_work(), Extent::Harsh),
            (work, Extent::Whole),
        ] {
            call::checked(student, &mut self.launcher.shared, problem, work, extent)?;
        }
        let (own, reference) = self.undisturbed_rounds(student, problem)?;
        if let Some(library) = student.process.group.has_mapped(VENDOR_LIBRARIES) {
            let rule = "A timed kernel may not call a vendor's library.";
            return Err(Stop::failed(
                Cause::UsedVendor,
                format!("It loaded {library}. {rule}"),
            ));
        }
        let vendor = self
            .vendors
            .time(&mut self.launcher, &self.reference_folder, problem)?;

        let unclaimed = self
            .has_reference
            .then(|| own.unclaimed(&reference))
            .flatten();
        let times = match unclaimed {
            Some(time) => {
                let other = reference.claimed();
                [
                    time,
                    Time {
                        noise: other.noise.hypot(time.noise),
                        ..other
                    },
                ]
            }
            None if !self.has_reference => [own.claimed(); 2],
            None => [own.claimed(), own.matched(&reference)],
        };
        let [student, reference] = times.map(|time| Time {
            noise: time.noise.max(settled(device)),
            ..time
        });
        let (flops, bytes) = (work.flops(), work.bytes());
        let mut timing = Timing {
            student,
            reference,
            vendor,
            flops,
            bytes,
            flags: Vec::new(),
        };
        let flags = [
            (Flag::AbovePeak, is_above_peak(&timing, work, hardware)),
            (Flag::OutsideClock, unclaimed.is_some()),
            (Flag::Noisy, timing.noise() > NOISY * settled(device)),
        ];
        timing.flags.extend(
            flags
                .into_iter()
                .filter_map(|(flag, is)| is.then_some(flag)),
        );
        Ok(timing)
    }

    /// Returns the student's calls and the reference's, from a time when the device was theirs.
    fn undisturbed_rounds(
        &mut self,
        student: &mut Worker,
        problem: &Problem,
    ) -> Result<(Samples, Samples), Stop> {
        for _ in 0..ATTEMPTS {
            let samples = match self.has_reference {
                true => self.rounds(student, problem)?,
                false => self.rounds_alone(student, problem)?,
            };
            if !self.is_busy(problem.device)? {
                return Ok(samples);
            }
            self.wait_for(problem.device)?;
        }
        Err(Stop::Fault(format!(
            "Another program keeps using the GPU. {BUSY_ADVICE}"
        )))
    }

    fn rounds(
        &mut self,
        student: &mut Worker,
        problem: &Problem,
    ) -> Result<(Samples, Samples), Stop> {
        // The student has had a first call of this size too.
        self.call_reference(problem)?;
        for worker in self.reference.iter_mut().chain([&mut *student]) {
            worker.process.group.spread_pool();
        }
        let (mut own, mut reference) = (Samples::default(), Samples::default());
        let start = Instant::now();
        loop {
            reference.0.push(self.call_reference(problem)?);
            let shared = &mut self.launcher.shared;
            let call = call::checked(student, shared, problem, problem.work, Extent::Sample)?;
            own.0.push(call.clocks);
            let (count, spent) = (own.0.len(), start.elapsed());
            let is_done = if count >= ENOUGH_ROUNDS {
                spent > self.budget || own.matched(&reference).noise <= settled(problem.device)
            } else {
                // A few unlucky calls must not be enough to charge someone for hidden work.
                let is_suspect = own.unclaimed(&reference).is_some();
                count >= FEWEST_ROUNDS && spent > self.budget && !(is_suspect && spent < SCRUTINY)
            };
            if is_done {
                return Ok((own, reference));
            }
        }
    }

    /// The same with no reference, which therefore has no calls.
    fn rounds_alone(
        &mut self,
        student: &mut Worker,
        problem: &Problem,
    ) -> Result<(Samples, Samples), Stop> {
        student.process.group.spread_pool();
        let mut own = Samples::default();
        let start = Instant::now();
        loop {
            let shared = &mut self.launcher.shared;
            let call = call::checked(student, shared, problem, problem.work, Extent::Sample)?;
            own.0.push(call.clocks);
            let count = own.0.len();
            let has_settled =
                count >= ENOUGH_ROUNDS && own.claimed().noise <= settled(problem.device);
            if has_settled || (count >= FEWEST_ROUNDS && start.elapsed() > self.budget) {
                return Ok((own, Samples::default()));
            }
        }
    }

    /// Whatever goes wrong with the reference is the machine's fault.
    fn with_reference<T>(
        &mut self,
        job: impl FnOnce(&mut Self, &mut Worker) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let start = || self.launcher.start(&self.reference_folder);
        let mut worker = self.reference.take().map_or_else(start, Ok)?;
        let result = job(self, &mut worker).map_err(|stop| match stop {
            Stop::Failed(it) => Stop::Fault(format!("The reference fails here: {}", it.message)),
            other => other,
        })?;
        self.reference = Some(worker);
        Ok(result)
    }

    fn call_reference(&mut self, problem: &Problem) -> Result<Clocks, Stop> {
        self.with_reference(|timer, worker| {
            let shared = &mut timer.launcher.shared;
            Ok(call::checked(worker, shared, problem, problem.work, Extent::Sample)?.clocks)
        })
    }

    fn wait_for(&mut self, device: Device) -> Result<(), Stop> {
        let start = Instant::now();
        while self.is_busy(device)? {
            if start.elapsed() > self.launcher.limits.time {
                return Err(Stop::Fault(format!(
                    "Another program is using the GPU. {BUSY_ADVICE}"
                )));
            }
            nap(Duration::from_millis(200))?;
        }
        Ok(())
    }

    fn is_busy(&mut self, device: Device) -> Result<bool, Stop> {
        Ok(device == Device::Cuda
            && self.with_reference(|_, worker| match worker.ask(&Request::Probe)?.0 {
                Reply::Probed(lost) => Ok(lost > BUSY),
                other => Err(Stop::unexpected(&other)),
            })?)
    }
}

/// Reading alone beats a copy, and a large cache beats both. So a time is suspect only if it beats
/// the limit clearly, and the reference and the vendor too.
fn is_above_peak(timing: &Timing, work: Work, hardware: &Hardware) -> bool {
    const MARGIN: f64 = 1.25;
    // Tensor cores do up to this many times the `float32` peak.
    let units = if matches!(work, Work::HalfGemm(_)) {
        16.0
    } else {
        1.0
    };
    let computing = timing.flops / hardware.flops_per_second / units;
    let limit = computing.max(timing.bytes / hardware.bytes_per_second);
    let peers = [timing.reference]
        .into_iter()
        .chain(timing.vendor)
        .map(|time| time.seconds);
    timing.student.seconds * MARGIN < peers.fold(limit, f64::min)
}
