use std::cell::Cell;

use exercises::case;
use minitorch_kernels::cache::Cache;
use minitorch_kernels::{Result, bail, ensure};

use crate::is_locked;

#[test]
fn a_miss_asks_for_the_size_class() {
    let cache = Cache::new(1 << 20);
    let case = case!("a request for 9000 bytes from an empty cache");
    let mut loan = case.ok(cache.allocate(9000, 0, Ok));
    case.clone()
        .advice("Ask the system for the whole size class, since a later request may use all of it.")
        .equal(9216, *loan.memory());
    let stats = cache.stats();
    case.advice("`allocated` counts the bytes requested, and `reserved` the block's.")
        .equal((9000, 9216), (stats.allocated, stats.reserved));
}

#[test]
fn a_hit_needs_the_same_class_and_stream() -> Result<()> {
    for (nbytes, stream, hits) in [(9000, 2, 1), (9216, 2, 1), (9217, 2, 0), (9000, 0, 0)] {
        let cache = Cache::new(1 << 20);
        cache.release(cache.allocate(9000, 2, |_| Ok("the spare block"))?);
        let request = format!("{nbytes} bytes on stream {stream}, after 9000 on stream 2");
        let mut loan = cache.allocate(nbytes, stream, |_| Ok("a new block"))?;
        let expected = ["a new block", "the spare block"][hits as usize];
        case!("the memory for {request}").equal(expected, *loan.memory());
        let stats = cache.stats();
        case!("the hits and misses after {request}")
            .equal((hits, 2 - hits), (stats.hits, stats.misses));
    }
    Ok(())
}

#[test]
fn keeps_the_totals_and_their_peaks() -> Result<()> {
    let cache = Cache::new(1024);
    let first = cache.allocate(3000, 0, Ok)?;
    let second = cache.allocate(700, 0, Ok)?;
    cache.release(first);
    cache.release(second);
    let _hit = cache.allocate(600, 0, Ok)?;
    let _miss = cache.allocate(100, 0, Ok)?;
    let case =
        case!("loans of 3000 and 700, both released under a limit of 1024, then 600 and 100");
    let stats = cache.stats();
    case.clone()
        .advice("These are `allocated` and `reserved`. A hit reserves nothing more.")
        .equal((700, 1536), (stats.allocated, stats.reserved));
    case.advice("These are the peaks. A peak never falls.")
        .equal((3700, 4096), (stats.peak_allocated, stats.peak_reserved));
    Ok(())
}

#[test]
fn a_hit_can_raise_the_peak() -> Result<()> {
    let cache = Cache::new(1 << 20);
    cache.release(cache.allocate(600, 0, Ok)?);
    let _hit = cache.allocate(1000, 0, Ok)?;
    case!("`peak_allocated` after 600 bytes, released, and then 1000 in the same block")
        .equal(1000, cache.stats().peak_allocated);
    Ok(())
}

#[test]
fn a_failed_request_is_not_counted() {
    let cache = Cache::<()>::new(1 << 20);
    let before = cache.stats();
    let case = case!("the statistics after a request that the system refuses");
    case.refused(
        cache.allocate(700, 0, |_| bail!(Runtime, "no device")),
        &["no device"],
    );
    case.equal(before, cache.stats());
}

#[test]
fn asks_the_system_unlocked_and_again_if_it_is_full() {
    let cache = Cache::new(1 << 20);
    let tries = Cell::new(0);
    let outcome = cache.allocate(700, 0, |size| {
        case!("whether the cache is locked while the system is asked")
            .advice("Drop the guard first: `ask_system` may need the lock to empty the cache.")
            .equal(false, is_locked(&cache));
        tries.set(tries.get() + 1);
        ensure!(tries.get() > 1, OutOfMemory, "the system is full");
        Ok(size)
    });
    case!("a request for which the system has room at the second try")
        .advice("Call `system` through `ask_system`.")
        .ok(outcome);
}
