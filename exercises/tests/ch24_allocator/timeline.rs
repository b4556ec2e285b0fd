use exercises::case;
use minitorch::Device::Cuda;
use minitorch::profiler::Span;
use serde_json::Value;

use crate::{micros, profile_of, span};

/// Returns the trace's events of one kind as text, sorted, since their order means nothing.
fn events(spans: Vec<Span>, kind: &str, describe: fn(&Value) -> String) -> Vec<String> {
    let trace = profile_of(spans).chrome_trace();
    let trace: Value = case!("the trace, read as JSON").ok(serde_json::from_str(&trace));
    let all = trace["traceEvents"].as_array().expect("a list of events");
    let mut events: Vec<_> = all
        .iter()
        .filter(|it| it["ph"] == kind)
        .map(describe)
        .collect();
    events.sort();
    events
}

fn tracks(spans: Vec<Span>) -> Vec<String> {
    events(spans, "M", |event| {
        format!("{} {}", event["tid"], event["args"]["name"]).replace('"', "")
    })
}

const CALLS: &str = "a fake call a on cuda:5, b on cuda:3, c on cuda:0 and d on cuda:3";

fn calls() -> Vec<Span> {
    let mut spans = Vec::new();
    for (name, index, on_host, on_gpu) in [
        ("a", 5, micros(1, 2), None),
        ("b", 3, micros(4, 3), Some(micros(6, 20))),
        ("c", 0, micros(8, 1), Some(micros(11, 5))),
        ("d", 3, micros(10, 4), Some(micros(26, 7))),
    ] {
        let mut span = span(name, 0, on_host);
        span.device = Cuda(index);
        span.on_gpu = on_gpu;
        spans.push(span);
    }
    spans
}

#[test]
fn names_each_track_once() {
    case!("the tracks of an empty profile").equal("0 host", &tracks(Vec::new()).join(", "));
    case!("the tracks of {CALLS}")
        .advice("A device has one track, from its first span with an `on_gpu`.")
        .equal("0 host, 1 cuda:3, 2 cuda:0", &tracks(calls()).join(", "));
}

#[test]
fn draws_each_interval_on_its_track() {
    let got = events(calls(), "X", |event| {
        let [track, name, start, duration] = ["tid", "name", "ts", "dur"].map(|key| &event[key]);
        format!("{track} {name} {start}+{duration}").replace('"', "")
    });
    case!("the track, name, start and duration of each event, for {CALLS}")
        .advice("Track 0 has each `on_host`, and a device's track has its `on_gpu` intervals.")
        .equal(
            "0 a 1+2, 0 b 4+3, 0 c 8+1, 0 d 10+4, 1 b 6+20, 1 d 26+7, 2 c 11+5",
            &got.join(", "),
        );
}
