//! Works out which lanes a GPU would run together.
//!
//! Lanes run one after another here, each leaving a trace. The traces of a warp are then replayed
//! side by side: the lanes that are deepest in calls and earliest in the code go first, which is
//! how the two sides of a branch take turns and meet again.

use std::collections::BTreeMap;

use super::{Counts, LineProfile, Operation, Profile, Space, WarpAccess};
use crate::{Kernel, LANES, Launch, Line};

/// The depth of a lane's stack, and its offset in the library.
type Position = (u32, u32);

#[derive(Clone, Copy)]
struct Event {
    /// Lower goes first: the depth, inverted, above the offset.
    rank: u64,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Step,
    Barrier,
    Shuffle,
    MatrixProduct {
        is_copying: bool,
    },
    Access {
        space: Space,
        operation: Operation,
        bytes: u8,
        region: u8,
        offset: u32,
    },
}

/// The counts of one instruction.
#[derive(Default)]
struct Site {
    counts: Counts,
    /// One of each kind: a copy of a struct is a load and a store at the same place.
    costliest: Vec<(u64, WarpAccess)>,
}

#[derive(Default)]
pub(crate) struct Tracer {
    lanes: [Vec<Event>; LANES],
    sites: BTreeMap<u32, Site>,
}

impl Tracer {
    #[inline]
    fn push(&mut self, thread: usize, (depth, pc): Position, kind: Kind) {
        self.lanes[thread % LANES].push(Event {
            rank: u64::from(!depth) << 32 | u64::from(pc),
            kind,
        });
    }

    #[inline]
    pub fn step(&mut self, thread: usize, at: Position) {
        self.push(thread, at, Kind::Step);
    }

    pub fn barrier(&mut self, thread: usize, at: Position) {
        self.push(thread, at, Kind::Barrier);
    }

    pub fn shuffle(&mut self, thread: usize, at: Position) {
        self.push(thread, at, Kind::Shuffle);
    }

    pub fn matrix_product(&mut self, thread: usize, at: Position, is_copying: bool) {
        self.push(thread, at, Kind::MatrixProduct { is_copying });
    }

    /// A struct is accessed in the widest pieces that its size and place allow.
    pub fn access(
        &mut self,
        thread: usize,
        at: Position,
        (space, operation): (Space, Operation),
        (region, offset): (usize, u64),
        bytes: u64,
    ) {
        let piece = 1 << (bytes | offset | 16).trailing_zeros();
        for offset in (offset..offset + bytes).step_by(piece) {
            let (bytes, region, offset) = (piece as u8, region as u8, offset as u32);
            self.push(
                thread,
                at,
                Kind::Access {
                    space,
                    operation,
                    bytes,
                    region,
                    offset,
                },
            );
        }
    }

    /// Counts and forgets the traces of the warp that has just run.
    pub fn replay_warp(&mut self) {
        let mut traces: Vec<_> = self.lanes.iter().map(Vec::as_slice).enumerate().collect();
        traces.retain(|(_, trace)| !trace.is_empty());
        while let Some(first) = traces
            .iter()
            .map(|(_, trace)| &trace[0])
            .min_by_key(|it| it.rank)
        {
            let together = traces.iter().map(|(lane, trace)| (*lane, trace[0]));
            count(
                &mut self.sites,
                *first,
                together.filter(|(_, event)| event.rank == first.rank),
            );

            let (mut earliest, mut latest, mut fall_through) = (u64::MAX, 0, u64::MAX);
            let mut some_ended = false;
            for (_, trace) in traces
                .iter_mut()
                .filter(|(_, trace)| trace[0].rank == first.rank)
            {
                *trace = &trace[1..];
                some_ended |= trace.is_empty();
                if let Some(&Event {
                    rank: next,
                    kind: Kind::Step,
                }) = trace.first()
                {
                    (earliest, latest) = (earliest.min(next), latest.max(next));
                    fall_through =
                        fall_through.min(if next > first.rank { next } else { u64::MAX });
                }
            }
            if earliest < latest {
                // The branch is the instruction before the call that opens the next basic block.
                let branch = (fall_through.min(latest) as u32).saturating_sub(CALL_BYTES);
                self.sites
                    .entry(branch)
                    .or_default()
                    .counts
                    .divergent_branches += 1;
            }
            if some_ended {
                traces.retain(|(_, trace)| !trace.is_empty());
            }
        }
        self.lanes.iter_mut().for_each(Vec::clear);
    }

    pub fn finish(self, kernel: &Kernel, launch: Launch) -> Profile {
        let offsets: Vec<u32> = self.sites.keys().copied().collect();
        let mut total = Counts::default();
        let mut lines = BTreeMap::<Line, (Counts, Vec<WarpAccess>)>::new();
        for (mut site, origin) in self.sites.into_values().zip(kernel.origins(&offsets)) {
            if origin.built_in {
                site.counts.divergent_branches = 0;
            }
            total += site.counts;
            // A header's helper counts where the `.cu` file calls it.
            let line = origin
                .lines
                .iter()
                .find(|line| line.file == kernel.file())
                .or(origin.lines.first());
            if let Some(line) = line.filter(|_| site.counts != Counts::default()) {
                let (counts, accesses) = lines.entry(line.clone()).or_default();
                *counts += site.counts;
                accesses.extend(site.costliest.into_iter().map(|(_, access)| access));
            }
        }
        let lines = lines
            .into_iter()
            .map(|(line, (counts, accesses))| LineProfile {
                line,
                counts,
                accesses,
            });
        Profile {
            kernel: kernel.name().to_owned(),
            launch,
            total,
            lines: lines.collect(),
        }
    }
}

/// The length of a call instruction.
const CALL_BYTES: u32 = if cfg!(target_arch = "x86_64") { 5 } else { 4 };

/// Counts what the lanes that are `together` with the event `first` do there.
fn count(
    sites: &mut BTreeMap<u32, Site>,
    first: Event,
    mut together: impl Iterator<Item = (usize, Event)>,
) {
    let pc = first.rank as u32;
    match first.kind {
        Kind::Step => {}
        Kind::Barrier => sites.entry(pc).or_default().counts.barriers += 1,
        Kind::Shuffle => sites.entry(pc).or_default().counts.shuffles += 1,
        Kind::MatrixProduct { .. } => {
            let is_copying = |(_, event): (_, Event)| {
                matches!(event.kind, Kind::MatrixProduct { is_copying: true })
            };
            let counts = &mut sites.entry(pc).or_default().counts;
            counts.matrix_products += 1;
            counts.overlapped_products += u64::from(together.any(is_copying));
        }
        Kind::Access {
            space,
            operation,
            bytes,
            region: first_region,
            ..
        } => {
            let mut offsets = [None; LANES];
            for (lane, event) in together {
                if let Kind::Access { region, offset, .. } = event.kind {
                    offsets[lane] = Some(
                        u64::from(region.wrapping_sub(first_region)) << 32 | u64::from(offset),
                    );
                }
            }
            sites.entry(pc).or_default().add(WarpAccess {
                space,
                operation,
                bytes: bytes.into(),
                offsets,
            });
        }
    }
}

impl Site {
    fn add(&mut self, access: WarpAccess) {
        let traffic = access.traffic();
        *self.counts.traffic_mut(access.space, access.operation) += traffic;
        let cost = traffic.sectors + traffic.bank_conflicts;
        let same_kind =
            |it: &WarpAccess| (it.space, it.operation) == (access.space, access.operation);
        match self.costliest.iter_mut().find(|(_, it)| same_kind(it)) {
            Some(known) if known.0 >= cost => {}
            Some(known) => *known = (cost, access),
            None => self.costliest.push((cost, access)),
        }
    }
}
