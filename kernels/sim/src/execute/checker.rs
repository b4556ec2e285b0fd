//! Judges each memory access before it happens.

use std::ops::Range;

use super::history::Stamp;
use super::order::Order;
use super::region::Region;
use super::stop::Stop;
use crate::{Fault, Launch, Operation, Space};

/// A buffer that the kernel was given but may not use.
pub(super) struct Forbidden {
    pub surroundings: Range<u64>,
    pub fault: Fault,
    pub message: String,
    pub advice: &'static str,
}

/// A thread's access to memory, from the offset `pc` in the library.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub address: u64,
    pub bytes: u64,
    pub operation: Operation,
    pub pc: u32,
}

pub(super) struct Checker {
    pub regions: Vec<Region>,
    pub forbidden: Vec<Forbidden>,
    /// The library's constants and the kernel's arguments.
    pub read_only: [Range<u64>; 2],
    pub order: Order,
    /// Whether another stream has work waiting on one of the buffers.
    pub other_stream_waits: bool,
    /// The first read of unwritten memory. The launch goes on for now: if the write is merely
    /// late, the race that follows says more.
    pub unwritten_read: Option<Box<Stop>>,
}

impl Checker {
    /// Checks and records an access. Returns the region that it is in, unless it reads a constant.
    #[inline]
    pub fn access(&mut self, access: Access) -> Result<Option<usize>, Box<Stop>> {
        let Access {
            address,
            bytes,
            operation,
            pc,
        } = access;
        let Some(index) = self
            .regions
            .iter()
            .position(|region| region.holds(address, bytes))
        else {
            let within =
                |range: &Range<u64>| range.contains(&address) && bytes <= range.end - address;
            let is_constant = operation == Operation::Load && self.read_only.iter().any(within);
            return if is_constant {
                Ok(None)
            } else {
                Err(self.stray(access))
            };
        };
        let region = &mut self.regions[index];
        let (offset, bytes) = ((address - region.start) as usize, bytes as usize);
        if operation == Operation::Atomic {
            self.order.note_atomic();
        }
        if let Err(earlier) = region
            .history
            .touch(offset, bytes, operation, pc, &self.order)
        {
            return Err(self.race(index, access, earlier));
        }
        if operation == Operation::Store {
            region.set_written(offset, bytes, true);
        } else if !region.is_written(offset, bytes) && self.unwritten_read.is_none() {
            self.unwritten_read = Some(self.unwritten(index, access));
        }
        Ok(Some(index))
    }

    /// Shared memory does not outlive its block.
    pub fn begin_block(&mut self) {
        self.order.begin_block();
        for region in self.regions.iter_mut().filter(|region| region.is_shared()) {
            region.written.fill(false);
            region.history.forget();
        }
    }

    /// Learns of a variable, unless it is known.
    pub fn declare(
        &mut self,
        start: u64,
        bytes: usize,
        shared: bool,
        name: impl Fn() -> String,
    ) -> Result<(), Box<Stop>> {
        if self.regions.iter().any(|region| region.start == start) {
            return Ok(());
        }
        let name = format!(
            "{} `{}`",
            if shared { "shared" } else { "the variable" },
            name()
        );
        self.regions.push(Region::new(
            start,
            bytes,
            name,
            shared.then_some(Space::Shared),
        ));
        let shared_bytes = self
            .regions
            .iter()
            .filter(|it| it.is_shared())
            .map(|it| it.bytes)
            .sum();
        Launch::shared_refusal(shared_bytes).map_or(Ok(()), |message| {
            Err(Stop::new(
                Fault::InvalidLaunch,
                message,
                "A GPU refuses this kernel. Use smaller tiles.",
            ))
        })
    }

    pub fn is_shared(&self, address: u64) -> bool {
        self.regions
            .iter()
            .any(|region| region.is_shared() && region.holds(address, 1))
    }

    pub fn misaligned(&self, address: u64, alignment: u64) -> Box<Stop> {
        let place = match self.nearest(address) {
            Some(region) => {
                format!(
                    "byte {} of {}",
                    address.wrapping_sub(region.start) as i64,
                    region.name
                )
            }
            None => format!("address {address:#x}"),
        };
        let message =
            format!("{place} is used as a type that must start at a multiple of {alignment}");
        let advice = "A vector access needs an address that is a multiple of its size. Check the \
                      offset and the row length, and use scalars where they do not fit.";
        Stop::new(Fault::Misaligned, message, advice)
    }

    /// The region that a stray pointer was probably made from.
    fn nearest(&self, address: u64) -> Option<&Region> {
        let region = self
            .regions
            .iter()
            .min_by_key(|region| region.distance(address))?;
        (region.distance(address) < 1 << 36).then_some(region)
    }

    fn blame(&self, stop: Box<Stop>, access: Access) -> Box<Stop> {
        stop.by(self.order.running(), access.operation.verb(), access.pc)
    }

    #[cold]
    fn stray(&self, access: Access) -> Box<Stop> {
        let Access { address, bytes, .. } = access;
        if let Some(it) = self
            .forbidden
            .iter()
            .find(|it| it.surroundings.contains(&address))
        {
            return self.blame(Stop::new(it.fault, &it.message, it.advice), access);
        }
        let (message, advice) = match self.nearest(address).filter(|_| address >= 1 << 20) {
            Some(region) if region.distance(address) <= (region.bytes as u64).max(16 << 10) => {
                let advice = if region.is_shared() {
                    "Check the index against the array's size. An extern array has the size that the launch gives it."
                } else {
                    "Check the index and its guard: the last block usually has more threads than elements."
                };
                (
                    format!(
                        "there is no {}",
                        region.describe(address, bytes).trim_start_matches("the ")
                    ),
                    advice,
                )
            }
            None if address < 1 << 20 => (
                format!("address {address:#x} comes from a null pointer"),
                "Check where the pointer is set, and the order of the arguments.",
            ),
            _ => (
                format!("address {address:#x} is in none of the kernel's buffers or arrays"),
                "Look for an index that is far too large, wraps below zero or has no value yet, or \
                 for a pointer to the host's memory.",
            ),
        };
        self.blame(Stop::new(Fault::OutOfBounds, message, advice), access)
    }

    #[cold]
    fn race(&self, region: usize, access: Access, earlier: Stamp) -> Box<Stop> {
        let place = self.regions[region].describe(access.address, access.bytes);
        let stop = Stop::new(
            Fault::Race,
            format!("two threads use {place} in no fixed order"),
            self.order.advice(earlier.turn),
        );
        let other = self.order.thread_of(earlier.turn);
        self.blame(stop, access)
            .by(other, earlier.operation().verb(), earlier.pc())
    }

    #[cold]
    fn unwritten(&self, region: usize, access: Access) -> Box<Stop> {
        let region = &self.regions[region];
        let advice = if region.is_shared() {
            "Shared memory starts as garbage in every block. Write each element that is read, those \
             past the data's edge too, and wait for asynchronous copies."
        } else if self.other_stream_waits {
            "Work on another stream has not run yet. If it writes this buffer, make this stream wait for it."
        } else {
            "Fresh device memory holds garbage. Write or zero it first, or check the index."
        };
        let message = format!(
            "nothing has written {}",
            region.describe(access.address, access.bytes)
        );
        self.blame(Stop::new(Fault::UnwrittenRead, message, advice), access)
    }
}
