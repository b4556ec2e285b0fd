use std::time::Duration;

use exercises::case;
use minitorch::{Device, Result, Tensor, memory};

use crate::{gpu, old_log, turn};

#[test]
fn times_the_span_at_that_position() {
    let mut log = old_log();
    log.open_span("outer", Vec::new(), Device::Cpu, false);
    let inner = log.open_span("inner", Vec::new(), Device::Cpu, false);
    let start = Duration::from_millis(300);
    log.entries[inner].span.on_host.start = start;
    let before = log.began.elapsed() - start;
    log.close_span(inner);
    let during = before..=log.began.elapsed() - start;
    let got = log.entries[inner].span.on_host.duration;
    case!("the duration of a span that began {start:?} into the profile")
        .advice("Measure from the span's own start.")
        .require(
            during.contains(&got),
            format!("{during:?}"),
            format!("{got:?}"),
        );
    case!("the duration of the span around it, which is still open")
        .equal(Duration::ZERO, log.entries[0].span.on_host.duration);
}

#[test]
fn goes_back_to_the_span_s_depth() {
    let mut log = old_log();
    for name in ["a", "b", "c", "d"] {
        log.open_span(name, Vec::new(), Device::Cpu, false);
    }
    log.close_span(3);
    case!("the depth after opening a, b, c and d, and closing d").equal(3, log.depth);
    log.close_span(1);
    case!("the depth after closing b too")
        .advice("c was never closed, but it ends with b.")
        .equal(1, log.depth);
}

#[test]
fn counts_the_misses_since_the_span_began() -> Result<()> {
    let _turn = turn();
    let _at_least_two_misses = [Tensor::empty([5003])?, Tensor::empty([5003])?];
    for misses_before in [None, Some(u64::MAX), Some(1)] {
        let mut log = old_log();
        log.open_span("f", Vec::new(), Device::Cpu, true);
        log.entries[0].misses_before = misses_before;
        let count = memory::stats(Device::Cpu)?.misses;
        log.close_span(0);
        let expected = match misses_before {
            Some(1) => count - 1..=memory::stats(Device::Cpu)?.misses - 1,
            _ => 0..=0,
        };
        let got = log.entries[0].span.misses;
        case!("the misses of a span with misses_before = {misses_before:?}, at a count of {count}")
            .advice("Count only the misses since `misses_before`, if there is one.")
            .require(expected.contains(&got), format!("{expected:?}"), got);
    }
    Ok(())
}

#[test]
fn only_a_span_with_a_start_event_gets_an_end() {
    if !gpu::ready() {
        return;
    }
    for is_real in [false, true] {
        let mut log = old_log();
        log.open_span("f", Vec::new(), Device::Cuda(0), is_real);
        log.close_span(0);
        let entry = &log.entries[0];
        case!("whether a closed span on a GPU has a start and an end, with is_real = {is_real}")
            .equal([is_real; 2], [entry.start.is_some(), entry.end.is_some()]);
    }
}
