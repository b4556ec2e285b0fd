//! The spans of the profile under way on this thread, and the clocks that time them.
//!
//! A program needs only [`profile`](super::profile) and [`label`](super::label). These are their
//! parts, which are public so that each can be tested alone.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::{Interval, Span};
use crate::dispatch::{Call, Key};
use crate::storage::interface::{DeviceEvent, interface_of};
use crate::{Device, Result, ScopeGuard};

/// A place in a device's queue of work. The device notes the time at which it gets there.
pub type Event = Box<dyn DeviceEvent>;

/// What one profile has recorded so far.
#[allow(missing_debug_implementations, reason = "a device's event has none")]
pub struct Log {
    /// When the profile began. Every time in the log is counted from here.
    pub began: Instant,
    /// The spans, open or closed, in the order in which they began.
    pub entries: Vec<Entry>,
    /// How many spans are open.
    pub depth: usize,
    /// For each device with events, one event and the host's time when it happened: they tie the
    /// two clocks.
    pub origins: HashMap<Device, (Event, Duration)>,
}

/// A span, with the measurements from which its costs will be computed.
#[allow(missing_debug_implementations, reason = "a device's event has none")]
pub struct Entry {
    /// The span. Its costs are filled in as they become known.
    pub span: Span,
    /// The device's count of misses when the span began. `None` for a label or a fake call.
    pub misses_before: Option<u64>,
    /// The event before the call's work, on a device that has events.
    pub start: Option<Event>,
    /// The event after the call's work.
    pub end: Option<Event>,
}

impl Log {
    /// Returns an empty log, whose clock starts now.
    pub fn begin() -> Self {
        Self {
            began: Instant::now(),
            entries: Vec::new(),
            depth: 0,
            origins: HashMap::new(),
        }
    }

    /// Returns a new event on `device`, from `record_event`, without waiting for it. Returns `None`
    /// if the device gives no event, or if a wait fails.
    ///
    /// If the device has no origin yet, this first adds one to `origins`. It records an extra
    /// event, waits for that event, and only then reads the host's time since `began`.
    pub fn mark(&mut self, device: Device) -> Option<Event> {
        // exercise: allocator/mark
        if !self.origins.contains_key(&device) {
            let origin = record_event(device)?;
            origin.synchronize().ok()?;
            self.origins.insert(device, (origin, self.began.elapsed()));
        }
        record_event(device)
        // end exercise
    }

    /// Adds the entry of a span that begins now, and returns its position in `entries`.
    ///
    /// The span's depth is the number of spans that were open before it, and it now counts as open
    /// too. Its costs are zero or `None`, and it has no `end` event.
    ///
    /// `is_real` is false for a label or a fake call, which must not touch the device. Only a real
    /// call gets a `start` from [`mark`](Self::mark), and a `misses_before` from `misses`. The
    /// host's clock is read after those two, so that their cost is not part of the span.
    pub fn open_span(
        &mut self,
        name: &str,
        inputs: Vec<Vec<usize>>,
        device: Device,
        is_real: bool,
    ) -> usize {
        // exercise: allocator/open-span
        let start = if is_real { self.mark(device) } else { None };
        let misses_before = is_real.then(|| misses(device));
        let on_host = Interval {
            start: self.began.elapsed(),
            duration: Duration::ZERO,
        };
        let span = Span {
            name: name.to_owned(),
            inputs,
            device,
            depth: self.depth,
            on_host,
            on_gpu: None,
            misses: 0,
        };
        self.entries.push(Entry {
            span,
            misses_before,
            start,
            end: None,
        });
        self.depth += 1;
        self.entries.len() - 1
        // end exercise
    }

    /// Ends the span at `position` now, and sets its duration on the host.
    ///
    /// An entry with a `start` event gets an `end` from `record_event`, and nothing waits for it.
    /// For an entry with a `misses_before`, the span's `misses` is how much the device's count has
    /// grown, or 0 if the count is lower now.
    ///
    /// The log's depth goes back to the span's own, even if a span inside it was never closed.
    pub fn close_span(&mut self, position: usize) {
        // exercise: allocator/close-span
        let entry = &mut self.entries[position];
        let span = &mut entry.span;
        span.on_host.duration = self.began.elapsed() - span.on_host.start;
        if entry.start.is_some() {
            entry.end = record_event(span.device);
        }
        if let Some(before) = entry.misses_before {
            span.misses = misses(span.device).saturating_sub(before);
        }
        self.depth = span.depth;
        // end exercise
    }

    /// Returns all the spans, in order, or the first error from reading an event.
    ///
    /// A span whose entry has both events gets its `on_gpu`, which lasts from one event to the
    /// other. Its start is a time on the host's clock: the time of its device's origin, plus the
    /// time from the origin's event to the `start` event.
    pub fn finish(self) -> Result<Vec<Span>> {
        // exercise: allocator/finish
        let mut spans = Vec::new();
        for entry in self.entries {
            let mut span = entry.span;
            if let (Some(start), Some(end)) = (entry.start, entry.end) {
                let (origin, on_host) = &self.origins[&span.device];
                span.on_gpu = Some(Interval {
                    start: *on_host + start.elapsed_since(&**origin)?,
                    duration: end.elapsed_since(&*start)?,
                });
            }
            spans.push(span);
        }
        Ok(spans)
        // end exercise
    }
}

thread_local! {
    static LOG: RefCell<Option<Log>> = const { RefCell::new(None) };
}

/// Runs `body` with a new log in `LOG`, and returns its result with that log's finished spans.
///
/// However `body` ends, `LOG` afterwards holds what it held before, which may be the log of an
/// outer profile. An error from `body` is returned unchanged.
pub fn collect<T>(body: impl FnOnce() -> Result<T>) -> Result<(T, Vec<Span>)> {
    // exercise: allocator/collect
    let outer = LOG.replace(Some(Log::begin()));
    let _resume_outer = ScopeGuard::new(|| LOG.set(outer));
    let result = body()?;
    let log = LOG.take().expect("it was put there above");
    Ok((result, log.finish()?))
    // end exercise
}

/// A span that has begun. It stands for nothing if no profile is under way.
#[must_use = "a span must be closed"]
pub(super) struct OpenSpan(Option<usize>);

/// Begins the span of a call that is computed on `device`.
pub(super) fn open(call: &Call, device: Device) -> OpenSpan {
    let name = call.operator.schema().name();
    let inputs = call.tensors().map(|tensor| tensor.sizes().to_vec());
    let is_real = !call.keys.contains(Key::Fake);
    begin(name, inputs.collect(), device, is_real)
}

pub(super) fn open_label(name: &str) -> OpenSpan {
    begin(name, Vec::new(), Device::Cpu, false)
}

fn begin(name: &str, inputs: Vec<Vec<usize>>, device: Device, is_real: bool) -> OpenSpan {
    LOG.with_borrow_mut(|log| match log {
        Some(log) => OpenSpan(Some(log.open_span(name, inputs, device, is_real))),
        None => OpenSpan(None),
    })
}

/// Ends a span.
pub(super) fn close(OpenSpan(position): OpenSpan) {
    LOG.with_borrow_mut(|log| {
        if let (Some(log), Some(position)) = (log, position) {
            log.close_span(position);
        }
    });
}

/// A device that is missing or has failed gives no event. That is for the call itself to report.
fn record_event(device: Device) -> Option<Event> {
    let interface = interface_of(device).ok()?;
    interface.record_event(device.index()).ok()?
}

/// Returns how many blocks the device's allocator has got from the system so far.
fn misses(device: Device) -> u64 {
    let stats = interface_of(device).and_then(|interface| interface.memory_stats(device.index()));
    stats.map_or(0, |stats| stats.misses)
}
