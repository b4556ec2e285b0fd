//! The spans of the profile under way on this thread, and the clocks that time them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::{Interval, Span};
use crate::cuda::{self, Event, Stream};
use crate::dispatch::{Call, Key};
use crate::{Device, Result, ScopeGuard, memory};

struct Log {
    began: Instant,
    entries: Vec<Entry>,
    depth: usize,
    /// For each GPU, an event and the host's time when it happened: they tie the two clocks.
    origins: HashMap<usize, (Event, Duration)>,
}

struct Entry {
    span: Span,
    /// `None` for a label or a fake call.
    misses_before: Option<u64>,
    /// The stream, and the event before the call's work.
    start: Option<(Stream, Event)>,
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
    let Log {
        entries, origins, ..
    } = LOG.take().expect("it was put there above");
    let finish = |Entry {
                      mut span,
                      start,
                      end,
                      ..
                  }| {
        if let (Some((stream, start)), Some(end)) = (start, end) {
            let (origin, on_host) = &origins[&stream.device()];
            let (delay, duration) = (start.elapsed_since(origin)?, end.elapsed_since(&start)?);
            span.on_gpu = Some(Interval {
                start: *on_host + delay,
                duration,
            });
        }
        Ok(span)
    };
    Ok((
        result,
        entries.into_iter().map(finish).collect::<Result<_>>()?,
    ))
}

/// Begins the span of a call that is computed on `device`.
pub fn open(call: &Call, device: Device) -> OpenSpan {
    let inputs = call
        .tensors()
        .map(|tensor| tensor.sizes().to_vec())
        .collect();
    begin(
        call.operator.schema().name(),
        inputs,
        device,
        !call.keys.contains(Key::Fake),
    )
}

pub fn open_label(name: &str) -> OpenSpan {
    begin(name, Vec::new(), Device::Cpu, false)
}

fn begin(name: &str, inputs: Vec<Vec<usize>>, device: Device, is_real: bool) -> OpenSpan {
    LOG.with_borrow_mut(|log| {
        let Some(log) = log else {
            return OpenSpan(None);
        };
        // A GPU that is missing or has failed is for the call itself to report.
        let start = match device {
            Device::Cuda(index) if is_real => log.mark(index).ok(),
            _ => None,
        };
        let misses_before = is_real.then(|| misses(device));
        let (name, depth) = (name.to_owned(), log.depth);
        let on_host = Interval {
            start: log.began.elapsed(),
            duration: Duration::ZERO,
        };
        let span = Span {
            name,
            inputs,
            device,
            depth,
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
        let Entry {
            span,
            misses_before,
            start,
            end,
        } = &mut log.entries[position];
        span.on_host.duration = log.began.elapsed() - span.on_host.start;
        *end = start
            .as_ref()
            .and_then(|(stream, _)| stream.record_event().ok());
        span.misses = misses_before.map_or(0, |before| misses(span.device) - before);
        log.depth = span.depth;
    });
}

impl Log {
    /// Records an event on a GPU's current stream.
    fn mark(&mut self, device: usize) -> Result<(Stream, Event)> {
        let stream = cuda::current_stream(device)?;
        if !self.origins.contains_key(&device) {
            let origin = stream.record_event()?;
            origin.synchronize()?;
            self.origins.insert(device, (origin, self.began.elapsed()));
        }
        Ok((stream, stream.record_event()?))
    }
}

fn misses(device: Device) -> u64 {
    memory::stats(device).map_or(0, |stats| stats.misses)
}
