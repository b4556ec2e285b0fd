//! The buffers that a launch may use: those that its arguments lead to, and no others. A wild
//! pointer can then never damage another test's data.

use std::mem;
use std::sync::{Arc, MutexGuard};

use super::Job;
use super::checker::{Checker, Forbidden};
use super::region::Region;
use crate::device::{Allocation, Contents};
use crate::{Fault, Space, lock};

/// Adds the buffers that a table of pointers leads to, and sorts all into the order of locking.
pub(super) fn reachable(job: &Job, given: &[Arc<Allocation>]) -> Vec<Arc<Allocation>> {
    let mut buffers = given.to_vec();
    for (parameter, bytes) in job.kernel.parameters().iter().zip(&job.arguments) {
        let is_table = parameter.type_name.matches('*').count() > 1;
        let address = bytes
            .first_chunk()
            .filter(|_| is_table)
            .map(|&word| u64::from_ne_bytes(word));
        if let Some(table) = given
            .iter()
            .find(|it| address.is_some_and(|at| it.surroundings.contains(&at)))
        {
            let words = lock(&table.contents).bytes().as_chunks().0.to_vec();
            buffers.extend(
                words
                    .into_iter()
                    .filter_map(|word| Allocation::around(u64::from_ne_bytes(word))),
            );
        }
    }
    buffers.sort_by_key(|buffer| buffer.start);
    buffers.dedup_by_key(|buffer| buffer.start);
    buffers
}

/// Keeps everyone else away from the buffers during a launch.
pub(super) struct Held<'a>(Vec<(u64, MutexGuard<'a, Contents>)>);

impl<'a> Held<'a> {
    /// Locks the buffers, and tells `checker` of each.
    pub fn new(job: &Job, buffers: &'a [Arc<Allocation>], checker: &mut Checker) -> Self {
        let mut held = Vec::new();
        for buffer in buffers {
            let mut contents = lock(&buffer.contents);
            let name = name(job, buffer);
            let mut forbid = |fault, message, advice| {
                let surroundings = buffer.surroundings.clone();
                checker.forbidden.push(Forbidden {
                    surroundings,
                    fault,
                    message,
                    advice,
                });
            };
            if contents.freed {
                let advice = "Keep the buffer until every stream is done with it.";
                forbid(
                    Fault::UseAfterFree,
                    format!("{name} has been freed"),
                    advice,
                );
            } else if buffer.device != job.device {
                let (there, here) = (buffer.device, job.device);
                let message =
                    format!("{name} is on device {there}, but the kernel runs on device {here}");
                forbid(
                    Fault::WrongDevice,
                    message,
                    "Make the buffer's device current before the launch, or copy the buffer.",
                );
            } else {
                let mut region = Region::new(buffer.start, buffer.bytes, name, Some(Space::Global));
                region.written = mem::take(&mut contents.written);
                checker.regions.push(region);
                checker.other_stream_waits |= buffer.is_wanted_by_two_streams();
                held.push((buffer.start, contents));
            }
        }
        Self(held)
    }

    /// Hands back what the launch learned of which bytes are written.
    pub fn release(self, checker: &mut Checker) {
        for (start, mut contents) in self.0 {
            if let Some(region) = checker
                .regions
                .iter_mut()
                .find(|region| region.start == start)
            {
                contents.written = mem::take(&mut region.written);
            }
        }
    }
}

fn name(job: &Job, buffer: &Allocation) -> String {
    let points_here = |word: &[u8; 8]| buffer.surroundings.contains(&u64::from_ne_bytes(*word));
    let argument = job
        .arguments
        .iter()
        .position(|bytes| bytes.as_chunks().0.iter().any(points_here));
    match argument {
        Some(at) if job.arguments[at].len() == 8 => job.kernel.parameter_name(at),
        Some(at) => format!("a buffer in {}", job.kernel.parameter_name(at)),
        None => "a buffer".to_owned(),
    }
}
