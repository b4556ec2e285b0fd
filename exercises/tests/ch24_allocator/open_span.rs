use std::time::Duration;

use exercises::case;
use minitorch::{Device, Result, Tensor, memory};

use crate::{gpu, old_log, turn};

#[test]
fn notes_the_call_and_no_cost_yet() {
    let mut log = old_log();
    let inputs = vec![vec![3, 5], vec![]];
    let before = log.began.elapsed();
    log.open_span("f", inputs.clone(), Device::Cuda(7), false);
    let during = before..=log.began.elapsed();
    case!("the number of entries after one open_span").equal(1, log.entries.len());
    let span = &log.entries[0].span;
    case!("the span's name, inputs and device").equal(
        ("f", &inputs, Device::Cuda(7)),
        (&span.name, &span.inputs, span.device),
    );
    case!("its duration, `on_gpu` and `misses`").equal(
        (Duration::ZERO, None, 0),
        (span.on_host.duration, span.on_gpu, span.misses),
    );
    let start = span.on_host.start;
    case!("its start")
        .advice("Times are counted from `began`.")
        .require(
            during.contains(&start),
            format!("{during:?}"),
            format!("{start:?}"),
        );
}

#[test]
fn counts_the_open_spans() {
    let mut log = old_log();
    for (position, depth) in [0, 1, 2, 1, 0].into_iter().enumerate() {
        log.depth = depth;
        let got = log.open_span("f", Vec::new(), Device::Cpu, false);
        case!("the position of a span with {position} entries before it").equal(position, got);
        case!("the depth of a span that begins while {depth} are open")
            .advice("The outermost span has depth 0.")
            .equal(depth, log.entries[position].span.depth);
        case!("the log's depth after that").equal(depth + 1, log.depth);
    }
}

#[test]
fn notes_the_misses_of_a_real_call() -> Result<()> {
    let _turn = turn();
    let _at_least_one_miss = Tensor::empty([5003])?;
    let mut log = old_log();
    log.open_span("label", Vec::new(), Device::Cpu, false);
    case!("`misses_before` of a label").equal(None, log.entries[0].misses_before);

    let before = memory::stats(Device::Cpu)?.misses;
    log.open_span("call", Vec::new(), Device::Cpu, true);
    let during = Some(before)..=Some(memory::stats(Device::Cpu)?.misses);
    let got = log.entries[1].misses_before;
    case!("`misses_before` of a real call on the CPU").require(
        during.contains(&got),
        format!("{during:?}"),
        format!("{got:?}"),
    );
    Ok(())
}

#[test]
fn marks_the_start_of_a_real_call_on_a_gpu() {
    if !gpu::ready() {
        return;
    }
    for is_real in [false, true] {
        let mut log = old_log();
        log.open_span("f", Vec::new(), Device::Cuda(0), is_real);
        let entry = &log.entries[0];
        case!("whether there is a start, an end and an origin, with is_real = {is_real}")
            .advice("Only a real call gets a start, which comes from `mark`.")
            .equal(
                [is_real, false, is_real],
                [
                    entry.start.is_some(),
                    entry.end.is_some(),
                    !log.origins.is_empty(),
                ],
            );
        if let Some(&(_, origin)) = log.origins.get(&Device::Cuda(0)) {
            let start = entry.span.on_host.start;
            case!("the span's start on the host")
                .advice("Read the clock after `mark`, which may wait for the GPU.")
                .require(
                    start >= origin,
                    format!("at least {origin:?}"),
                    format!("{start:?}"),
                );
        }
    }
}
