use std::any::Any;
use std::time::Duration;

use exercises::case;
use minitorch::Device::{self, Cpu, Cuda};
use minitorch::backend::DeviceEvent;
use minitorch::profiler::log::{Event, Log};
use minitorch::{Result, ensure};

use crate::micros;

/// An event that happened at this many microseconds, on its device's own clock.
struct At(u64);

impl DeviceEvent for At {
    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn elapsed_since(&self, start: &dyn DeviceEvent) -> Result<Duration> {
        let start = <dyn Any>::downcast_ref::<Self>(start).expect("all events here are `At`");
        ensure!(
            start.0 <= self.0,
            Runtime,
            "the events are in the wrong order"
        );
        Ok(Duration::from_micros(self.0 - start.0))
    }
}

/// Returns a log with these devices, start events and end events, and the origins of two GPUs.
fn log_of(entries: &[(Device, Option<u64>, Option<u64>)]) -> Log {
    let event = |time| Box::new(At(time)) as Event;
    let mut log = Log::begin();
    log.origins
        .insert(Cuda(0), (event(5000), Duration::from_micros(40)));
    log.origins
        .insert(Cuda(3), (event(700), Duration::from_micros(90)));
    for &(device, start, end) in entries {
        let position = log.open_span("f", Vec::new(), device, false);
        log.entries[position].start = start.map(event);
        log.entries[position].end = end.map(event);
    }
    log
}

#[test]
fn keeps_the_spans_that_lack_an_event() {
    let log = log_of(&[(Cpu, None, None), (Cuda(0), Some(5012), None)]);
    let case = case!("the devices and `on_gpu` of a span with no event, and one with only a start");
    let spans = case.ok(log.finish());
    let got = spans.iter().map(|span| (span.device, span.on_gpu));
    case.equal(vec![(Cpu, None), (Cuda(0), None)], got.collect());
}

#[test]
fn puts_the_events_on_the_host_s_clock() {
    let log = log_of(&[
        (Cuda(0), Some(5012), Some(5042)),
        (Cuda(3), Some(705), Some(712)),
    ]);
    let case = case!(
        "events at 5012 and 5042 µs, from an origin at 5000 that is the host's 40, \
         and on another GPU at 705 and 712, from an origin at 700 that is the host's 90"
    );
    let spans = case.ok(log.finish());
    case.equal(2, spans.len());
    for (span, expected) in spans.iter().zip([micros(52, 30), micros(95, 7)]) {
        case.clone()
            .advice("This is the duration, which is from one event to the other.")
            .equal(Some(expected.duration), span.on_gpu.map(|got| got.duration));
        case.clone()
            .advice("This is the start. Count from the origin's time on the host.")
            .equal(Some(expected.start), span.on_gpu.map(|got| got.start));
    }
}

#[test]
fn returns_an_event_s_error() {
    for (start, end) in [(4000, 5042), (5042, 5012)] {
        let log = log_of(&[(Cuda(0), Some(start), Some(end))]);
        case!("a log in which `elapsed_since` fails").refused(log.finish(), &["wrong order"]);
    }
}
