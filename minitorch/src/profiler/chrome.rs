//! A profile as a timeline, in the JSON of Chrome's Trace Event Format.
//!
//! The JSON is written by hand. Linking serde_json gives `==` more meanings, and correct answers to
//! earlier exercises could then fail to compile.

use super::{Interval, Profile, Span};

impl Profile {
    /// Returns a trace that Perfetto and `chrome://tracing` can show: a track for the host, and one
    /// for each device that has events.
    pub fn chrome_trace(&self) -> String {
        let events = self.trace_events();
        format!("{{\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
    }

    /// Returns an `event` for each interval of each span, and a `track_name` for each track.
    ///
    /// Track 0 is named "host", and has every span's `on_host`. A span's `on_gpu` goes on the track
    /// of its device, which is named as the device prints. Those tracks are numbered from 1, in the
    /// order of their first spans. A device with no `on_gpu` interval has no track.
    fn trace_events(&self) -> Vec<String> {
        // exercise: allocator/timeline
        let mut tracks = vec!["host".to_owned()];
        let mut events = Vec::new();
        for span in &self.spans {
            events.push(event(span, span.on_host, 0));
            if let Some(interval) = span.on_gpu {
                let name = span.device.to_string();
                let known = tracks.iter().position(|track| *track == name);
                let track = known.unwrap_or(tracks.len());
                if known.is_none() {
                    tracks.push(name);
                }
                events.push(event(span, interval, track));
            }
        }
        for (track, name) in tracks.iter().enumerate() {
            events.push(track_name(track, name));
        }
        events
        // end exercise
    }
}

/// Returns a "metadata" event, which gives a track its name.
fn track_name(track: usize, name: &str) -> String {
    let place = format!(r#""pid":1,"tid":{track}"#);
    let args = format!(r#""name":"{name}""#);
    format!(r#"{{"ph":"M","name":"thread_name",{place},"args":{{{args}}}}}"#)
}

/// Returns a "complete" event, whose times are in microseconds.
fn event(span: &Span, interval: Interval, track: usize) -> String {
    let start = interval.start.as_nanos() as f64 / 1e3;
    let duration = interval.duration.as_nanos() as f64 / 1e3;
    let place = format!(r#""ts":{start},"dur":{duration},"pid":1,"tid":{track}"#);
    let args = format!(
        r#""inputs":{:?},"device":"{}","misses":{}"#,
        span.inputs, span.device, span.misses
    );
    let name = escaped(&span.name);
    format!(r#"{{"ph":"X","name":"{name}",{place},"args":{{{args}}}}}"#)
}

fn escaped(text: &str) -> String {
    let escape = |letter| match letter {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
