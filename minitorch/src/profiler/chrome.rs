//! A profile as a timeline, in the JSON of Chrome's Trace Event Format.
//!
//! The JSON is written by hand. Linking serde_json gives `==` more meanings, and correct answers to
//! earlier exercises could then fail to compile.

use std::collections::BTreeMap;

use super::{Interval, Profile, Span};
use crate::Device;

impl Profile {
    /// Returns a trace that Perfetto and `chrome://tracing` can show: a track for the host, and one
    /// for each GPU.
    pub fn chrome_trace(&self) -> String {
        let mut tracks = BTreeMap::from([(0, "host".to_owned())]);
        let mut events = Vec::new();
        for span in &self.spans {
            events.push(event(span, span.on_host, 0));
            if let (Some(interval), Device::Cuda(index)) = (span.on_gpu, span.device) {
                tracks
                    .entry(1 + index)
                    .or_insert_with(|| span.device.to_string());
                events.push(event(span, interval, 1 + index));
            }
        }
        for (track, name) in tracks {
            let place = format!(r#""pid":1,"tid":{track}"#);
            let args = format!(r#""name":"{name}""#);
            events.push(format!(
                r#"{{"ph":"M","name":"thread_name",{place},"args":{{{args}}}}}"#
            ));
        }
        format!("{{\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
    }
}

/// Returns a "complete" event, whose times are in microseconds.
fn event(span: &Span, Interval { start, duration }: Interval, track: usize) -> String {
    let Span {
        name,
        inputs,
        device,
        misses,
        ..
    } = span;
    let [start, duration] = [start, duration].map(|time| time.as_nanos() as f64 / 1e3);
    let place = format!(r#""ts":{start},"dur":{duration},"pid":1,"tid":{track}"#);
    let args = format!(r#""inputs":{inputs:?},"device":"{device}","misses":{misses}"#);
    format!(
        r#"{{"ph":"X","name":"{}",{place},"args":{{{args}}}}}"#,
        escaped(name)
    )
}

fn escaped(text: &str) -> String {
    let escape = |letter| match letter {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
