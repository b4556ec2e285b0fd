use exercises::case;
use minitorch::profiler::Row;

use crate::{micros, profile_of, span};

/// A name, a depth, microseconds on the host and on a GPU, and misses.
type Costs = (&'static str, usize, u64, Option<u64>, u64);

fn rows_of(costs: &[Costs]) -> Vec<Row> {
    let mut spans = Vec::new();
    for &(name, depth, host, gpu, misses) in costs {
        let mut span = span(name, depth, micros(1, host));
        span.on_gpu = gpu.map(|duration| micros(2, duration));
        span.misses = misses;
        spans.push(span);
    }
    profile_of(spans).rows()
}

#[test]
fn adds_up_the_spans_of_each_name() {
    case!("the number of rows of an empty profile").equal(0, rows_of(&[]).len());
    let spans = [
        ("mean", 0, 20, Some(50), 7),
        ("sum", 1, 9, Some(31), 2),
        ("view", 1, 3, None, 0),
        ("sum", 0, 6, Some(11), 1),
    ];
    let rows = rows_of(&spans);
    case!("the number of rows for the names mean, sum, view and sum").equal(3, rows.len());
    for (name, calls, total, host, gpu, misses) in [
        ("view", 1, 3, 3, 0, 0),
        ("sum", 2, 15, 15, 42, 3),
        ("mean", 1, 20, 8, 19, 5),
    ] {
        let case = case!("the row {name}, from (name, depth, host µs, GPU µs, misses) {spans:?}");
        let Some(row) = rows.iter().find(|row| row.name == name) else {
            case.fail("a row", "none");
        };
        let about = |what: &str| case.clone().advice(format!("This is {what}."));
        about("the number of calls").equal(calls, row.calls);
        about("the total time").equal(total, row.total.as_micros());
        about("the self time on the host").equal(host, row.self_host.as_micros());
        about("the self time on a GPU").equal(gpu, row.self_gpu.as_micros());
        about("the misses, without the children's").equal(misses, row.self_misses);
    }
}

#[test]
fn keeps_every_nanosecond() {
    let mut short = span("f", 0, micros(0, 0));
    short.on_host.duration = std::time::Duration::from_nanos(1234);
    short.on_gpu = Some(short.on_host);
    let rows = profile_of(vec![short]).rows();
    let got = rows
        .iter()
        .map(|row| [row.self_host.as_nanos(), row.self_gpu.as_nanos()]);
    case!("the self times of a span of 1234 ns").equal(vec![[1234; 2]], got.collect());
}

#[test]
fn puts_the_most_costly_first() {
    let spans = [
        ("outer", 0, 20, None, 0),
        ("inner", 1, 17, None, 0),
        ("b", 0, 5, None, 0),
        ("a", 0, 5, None, 0),
        ("kernel", 0, 1, Some(2), 0),
    ];
    let rows = rows_of(&spans);
    case!("the order of the rows, from (name, depth, host µs, GPU µs, misses) {spans:?}")
        .advice("Order by self time on a GPU, then by self time on the host, then by name.")
        .equal(
            vec!["kernel", "inner", "a", "b", "outer"],
            rows.iter().map(|row| &*row.name).collect(),
        );
}
