//! Shuffles, votes and matrix instructions: the lanes that a mask names meet, and each gets a reply.

use std::ops::Range;

use super::abi::Op;
use super::block::{Status, ThreadBlock};
use super::machine::Request;
use super::stop::Stop;
use crate::{Fault, LANES};

/// What a lane gets from one that takes no part: a NaN, if it is a float.
const UNDEFINED: u64 = u64::MAX;

fn lanes(mask: u32) -> impl Iterator<Item = usize> + Clone {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

fn mask_of(lanes: impl Iterator<Item = usize>) -> u32 {
    lanes.fold(0, |mask, lane| mask | 1 << lane)
}

impl Request {
    /// The lanes that it waits for, if it is a warp function that names some.
    fn mask(&self) -> Option<u32> {
        match self.op {
            Op::SyncWarp | Op::Ballot | Op::Match | Op::Shuffle => Some(self.values[0] as u32),
            Op::Mma | Op::LoadSquares => Some(u32::MAX),
            _ => None,
        }
    }
}

impl ThreadBlock<'_> {
    /// Completes each warp function whose lanes have all come. Returns whether there was one.
    pub(super) fn serve_warp_functions(&mut self, warp: Range<usize>) -> Result<bool, Box<Stop>> {
        let (first, mut served) = (warp.start, false);
        for thread in warp.clone() {
            let Some(&request) = self.waiting(thread) else {
                continue;
            };
            let group = if let Some(mask) = request.mask() {
                if mask >> (thread - first) & 1 == 0 {
                    let message = format!(
                        "lane {} calls a warp function with the mask {mask:#010x}, which leaves it out",
                        thread - first
                    );
                    return Err(self.wrong_mask(message, thread, request));
                }
                if self.absent(thread, &request).is_some() {
                    continue;
                }
                mask_of(lanes(mask).filter(|lane| self.waiting(first + lane).is_some()))
            } else if request.op == Op::ActiveMask {
                let is_here = |lane: &usize| {
                    self.waiting(first + lane)
                        .is_some_and(|it| it.pc == request.pc)
                };
                mask_of((0..warp.len()).filter(is_here))
            } else {
                continue;
            };
            self.complete(first, group, request)?;
            served = true;
        }
        Ok(served)
    }

    /// A thread that `request` waits for in vain so far. Nobody waits for one that has returned.
    fn absent(&self, thread: usize, request: &Request) -> Option<usize> {
        let first = thread - thread % LANES;
        lanes(request.mask()?)
            .map(|lane| first + lane)
            .find(
                |&other| match self.threads.get(other).map(|other| &other.status) {
                    None | Some(Status::Done) => false,
                    Some(Status::Ready(_)) => true,
                    Some(Status::Waiting(its)) => {
                        its.op != request.op || its.mask() != request.mask()
                    }
                },
            )
    }

    fn complete(&mut self, first: usize, group: u32, request: Request) -> Result<(), Box<Stop>> {
        let mut requests = [request; LANES];
        for lane in lanes(group) {
            requests[lane] = self.waiting(first + lane).copied().unwrap_or(request);
        }
        let value = |lane: usize| requests[lane].values[1];
        if request.op == Op::SyncWarp {
            let threads = lanes(group).map(|lane| first + lane);
            self.machine
                .shared
                .borrow_mut()
                .checker
                .order
                .sync_warp(threads);
        }
        for lane in lanes(group) {
            let reply = match request.op {
                Op::Ballot => mask_of(lanes(group).filter(|&other| value(other) != 0)).into(),
                Op::Match => {
                    mask_of(lanes(group).filter(|&other| value(other) == value(lane))).into()
                }
                Op::Shuffle => self.shuffle(first, group, lane, &requests)?,
                Op::Mma | Op::LoadSquares if group != u32::MAX => {
                    let message = format!(
                        "a matrix instruction needs all 32 lanes, and {} take part",
                        group.count_ones()
                    );
                    return Err(self.wrong_mask(message, first + lane, request));
                }
                Op::Mma | Op::LoadSquares => {
                    let fragments = requests.map(|it| [0, 1, 2].map(|i| it.values[i] as u32));
                    self.machine.deliver_fragments(&requests[lane], fragments);
                    lane as u64
                }
                _ => group.into(),
            };
            self.threads[first + lane].status = Status::Ready(reply);
        }
        Ok(())
    }

    /// Correct reductions read lanes outside their mask and drop the result, so that is a fault only
    /// in the first lane, whose result they keep. To count on a lane that has returned always is.
    fn shuffle(
        &self,
        first: usize,
        group: u32,
        lane: usize,
        requests: &[Request; LANES],
    ) -> Result<u64, Box<Stop>> {
        let [mask, _, source, _] = requests[lane].values;
        let source = source as usize % LANES;
        if group >> source & 1 == 1 {
            return Ok(requests[source].values[1]);
        }
        let why = match first + source < self.threads.len() {
            true if mask >> source & 1 == 1 => "has already returned",
            _ if lane != group.trailing_zeros() as usize => return Ok(UNDEFINED),
            true => "is not in the mask",
            false => "does not exist in a block of this size",
        };
        let message = format!("lane {lane} shuffles from lane {source}, which {why}");
        Err(self.wrong_mask(message, first + lane, requests[lane]))
    }

    fn wrong_mask(&self, message: String, thread: usize, request: Request) -> Box<Stop> {
        let advice = "The mask names exactly the lanes that take part. It is simplest to keep all 32 \
                      running, and to give those past the data's end a neutral value.";
        Stop::new(Fault::WarpMask, message, advice).by(self.id(thread), "calls it", request.pc)
    }

    /// `thread` waits at a warp function, and nothing can run.
    pub(super) fn deadlock(&self, thread: usize) -> Box<Stop> {
        let message = "a warp function waits for a lane of its mask that waits somewhere else";
        let advice = "Every lane in the mask must make the same call with the same mask. Move the \
                      call out of the branch, or name only the lanes that take the branch.";
        let stop = Stop::new(Fault::Deadlock, message, advice);
        let Some(request) = self.waiting(thread) else {
            return stop;
        };
        let stop = stop.by(self.id(thread), "waits here", request.pc);
        match self.absent(thread, request) {
            Some(other) => self.add_absent(stop, other),
            None => stop,
        }
    }
}
