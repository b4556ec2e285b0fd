use std::ops::Range;
use std::sync::Mutex;

use exercises::case;
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::cpu::threads::{GRAIN, Items};

/// Returns each call's range of items and its part of an output that holds 0, 1, 2 and so on.
fn calls(items: Items, threads: usize, out_len: usize) -> Vec<(Range<usize>, Vec<usize>)> {
    let calls = Mutex::new(Vec::new());
    let mut out: Vec<_> = (0..out_len).collect();
    Cpu::new(Level::current(), threads).for_each_share(items, &mut out, &|share, part| {
        calls.lock().unwrap().push((share, part.to_vec()));
    });
    let mut calls = calls.into_inner().unwrap();
    calls.sort_by_key(|(share, _)| share.start);
    calls
}

#[test]
fn little_work_is_one_call_with_all_of_the_output() {
    for (len, cost, threads) in [
        (0, 1, 4),
        (5, 0, 4),
        (1, 9 * GRAIN, 4),
        (3, GRAIN / 2, 4),
        (5, GRAIN, 1),
    ] {
        let items = Items { len, step: 2, cost };
        case!("the calls for {items:?}, on {threads} threads")
            .advice("The contract lists three reasons not to divide the work.")
            .equal(vec![(0..len, (0..12).collect())], calls(items, threads, 12));
    }
}

#[test]
fn shares_are_worth_a_grain_each() {
    let in_items = "The grain is counted in items: how many of them cost GRAIN? Round up.";
    let at_the_end = "The ranges follow one another, and the last one ends at `len`.";
    for (len, cost, threads, expected, advice) in [
        (2, GRAIN, 4, vec![0..1, 1..2], in_items),
        (4, GRAIN / 2, 4, vec![0..2, 2..4], in_items),
        (8, GRAIN / 3, 8, vec![0..4, 4..8], in_items),
        (10, GRAIN / 2, 3, vec![0..4, 4..8, 8..10], at_the_end),
        (9, GRAIN / 3, 8, vec![0..5, 5..9], in_items),
    ] {
        let items = Items { len, step: 1, cost };
        let calls = calls(items, threads, len);
        let got: Vec<_> = calls.into_iter().map(|(share, _)| share).collect();
        case!("the shares of {items:?}, on {threads} threads")
            .advice(advice)
            .equal(expected, got);
    }
}

#[test]
fn each_share_gets_the_elements_of_its_items() {
    let items = Items {
        len: 10,
        step: 5,
        cost: GRAIN / 2,
    };
    for out_len in [50, 47, 150] {
        let calls = calls(items, 3, out_len);
        let case = case!("{items:?}, on 3 threads, with an `out` of {out_len}").advice(
            "An item owns `step` elements, and only `len` decides how many shares there are.",
        );
        case.equal(3, calls.len());
        for (share, mut part) in calls {
            let expected: Vec<_> = (share.start * 5..out_len.min(share.end * 5)).collect();
            part.truncate(expected.len());
            case.equal(expected, part);
        }
    }
}
