use std::panic::{catch_unwind, resume_unwind};

use exercises::case;
use minitorch::profiler::log::collect;
use minitorch::profiler::{Span, label};
use minitorch::{Result, bail};

fn outline(spans: &[Span]) -> Vec<(usize, &str)> {
    spans.iter().map(|span| (span.depth, &*span.name)).collect()
}

#[test]
fn returns_the_result_and_the_spans() {
    for run in ["first", "second"] {
        let case = case!("the {run} profile of a label b inside a label a");
        let (result, spans) = case.ok(collect(|| label("a", || label("b", || Ok(7)))));
        case.equal(7, result);
        case.equal(vec![(0, "a"), (1, "b")], outline(&spans));
    }
}

#[test]
fn an_inner_profile_keeps_its_spans_to_itself() {
    let case = case!("a profile of a label a, a profile of b, and a label c");
    let (inner, outer) = case.ok(collect(|| {
        let (_, inner) = label("a", || collect(|| label("b", || Ok(()))))?;
        label("c", || Ok(inner))
    }));
    case.equal(vec![(0, "b")], outline(&inner));
    case.advice("Put the outer log back.")
        .equal(vec![(0, "a"), (0, "c")], outline(&outer));
}

#[test]
fn the_outer_profile_goes_on_after_an_error_or_a_panic() {
    for panics in [false, true] {
        let fail = || -> Result<()> {
            if panics {
                resume_unwind(Box::new("a planned panic"));
            }
            bail!(Value, "a planned error")
        };
        let how = if panics { "panics" } else { "returns an error" };
        let case = case!("a profile of a label a, a profile that {how}, and a label c");
        let (_, spans) = case.ok(collect(|| {
            label("a", || ());
            if let Ok(outcome) = catch_unwind(|| collect(fail)) {
                case.refused(outcome, &["a planned error"]);
            }
            label("c", || Ok(()))
        }));
        case.advice("Put the outer log back on every way out.")
            .equal(vec![(0, "a"), (0, "c")], outline(&spans));
    }
}
