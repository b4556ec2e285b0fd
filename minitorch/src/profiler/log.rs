//! The spans of the profile under way on this thread, and the clocks that time them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::{Interval, Span};
use crate::dispatch::{Call, Key};
use crate::storage::interface::{DeviceEvent, interface_of};
use crate::{Device, Result, ScopeGuard};

type Event = Box<dyn DeviceEvent>;

struct Log {
    began: Instant,
    entries: Vec<Entry>,
    depth: usize,
    /// For each device with events, one event and the host's time when it happened: they tie the
    /// two clocks.
    origins: HashMap<Device, (Event, Duration)>,
}

struct Entry {
    span: Span,
    /// `None` for a label or a fake call.
    misses_before: Option<u64>,
    /// The events before and after the call's work, on a device that has events.
    start: Option<Event>,
    end: Option<Event>,
}

thread_local! {
    static LOG: RefCell<Option<Log>> = const { RefCell::new(None) };
}

/// A span that has begun. It stands for nothing if no profile is under way.
#[must_use = "a span must be closed"]
pub struct OpenSpan(Option<usize>);

/// Runs `body` with an empty log, and returns its result with the spans.
pub fn collect<T>(body: impl FnOnce() -> Result<T>) -> Result<(T, Vec<Span>)> {
    let log = Log {
        began: Instant::now(),
        entries: Vec::new(),
        depth: 0,
        origins: HashMap::new(),
    };
    let outer = LOG.replace(Some(log));
    let _resume_outer = ScopeGuard::new(|| LOG.set(outer));
    let result = body()?;
    let log = LOG.take().expect("it was put there above");
    let mut spans = Vec::new();
    for entry in log.entries {
        let mut span = entry.span;
        if let (Some(start), Some(end)) = (entry.start, entry.end) {
            let (origin, on_host) = &log.origins[&span.device];
            span.on_gpu = Some(Interval {
                start: *on_host + start.elapsed_since(&**origin)?,
                duration: end.elapsed_since(&*start)?,
            });
        }
        spans.push(span);
    }
    Ok((result, spans))
}

/// Begins the span of a call that is computed on `device`.
pub fn open(call: &Call, device: Device) -> OpenSpan {
    let name = call.operator.schema().name();
    let inputs = call.tensors().map(|tensor| tensor.sizes().to_vec());
    let is_real = !call.keys.contains(Key::Fake);
    begin(name, inputs.collect(), device, is_real)
}

pub fn open_label(name: &str) -> OpenSpan {
    begin(name, Vec::new(), Device::Cpu, false)
}

fn begin(name: &str, inputs: Vec<Vec<usize>>, device: Device, is_real: bool) -> OpenSpan {
    LOG.with_borrow_mut(|log| {
        let Some(log) = log else {
            return OpenSpan(None);
        };
        let start = if is_real { log.mark(device) } else { None };
        let misses_before = is_real.then(|| misses(device));
        let on_host = Interval {
            start: log.began.elapsed(),
            duration: Duration::ZERO,
        };
        let span = Span {
            name: name.to_owned(),
            inputs,
            device,
            depth: log.depth,
            on_host,
            on_gpu: None,
            misses: 0,
        };
        log.entries.push(Entry {
            span,
            misses_before,
            start,
            end: None,
        });
        log.depth += 1;
        OpenSpan(Some(log.entries.len() - 1))
    })
}

/// Ends a span.
pub fn close(OpenSpan(position): OpenSpan) {
    LOG.with_borrow_mut(|log| {
        let (Some(log), Some(position)) = (log, position) else {
            return;
        };
        let entry = &mut log.entries[position];
        let span = &mut entry.span;
        span.on_host.duration = log.began.elapsed() - span.on_host.start;
        if entry.start.is_some() {
            entry.end = record_event(span.device);
        }
        if let Some(before) = entry.misses_before {
            span.misses = misses(span.device).saturating_sub(before);
        }
        log.depth = span.depth;
    });
}

impl Log {
    /// Records an event on `device`. Before the first, it ties the device's clock to the host's.
    fn mark(&mut self, device: Device) -> Option<Event> {
        if !self.origins.contains_key(&device) {
            let origin = record_event(device)?;
            origin.synchronize().ok()?;
            self.origins.insert(device, (origin, self.began.elapsed()));
        }
        record_event(device)
    }
}

/// A device that is missing or has failed gives no event. That is for the call itself to report.
fn record_event(device: Device) -> Option<Event> {
    let interface = interface_of(device).ok()?;
    interface.record_event(device.index()).ok()?
}

fn misses(device: Device) -> u64 {
    let stats = interface_of(device).and_then(|interface| interface.memory_stats(device.index()));
    stats.map_or(0, |stats| stats.misses)
}
