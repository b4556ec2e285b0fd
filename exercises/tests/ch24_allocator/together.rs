use exercises::case;
use minitorch::cuda::{self, Stream};
use minitorch::nn::{Linear, Module, ReLU, Sequential};
use minitorch::optim::{Adam, Optimizer};
use minitorch::profiler::{label, profile};
use minitorch::{Device, Result, Tensor, memory};
use serde_json::{Value, json};

use crate::{gpu, turn};

/// Checks that after three calls, more calls of `step` change nothing but the count of hits.
fn check_flat(device: Device, mut step: impl FnMut() -> Result<()>) -> Result<()> {
    (0..3).try_for_each(|_| step())?;
    let before = memory::stats(device)?;
    (0..5).try_for_each(|_| step())?;
    let mut after = memory::stats(device)?;
    let case = case!("the statistics of {device} after 3 steps of training, and after 8");
    case.require(after.hits > before.hits, "more hits", after.hits);
    after.hits = before.hits;
    case.equal(before, after);
    Ok(())
}

#[test]
fn a_training_loop_s_memory_is_flat() -> Result<()> {
    let _turn = turn();
    let network = Sequential::new()
        .then(Linear::new(37, 61)?)
        .then(ReLU)
        .then(Linear::new(61, 31)?);
    let mut optimizer = Optimizer::new(network.parameters(), 1e-3, Adam::default())?;
    check_flat(Device::Cpu, || {
        let (images, classes) = (
            Tensor::randn([43, 37])?,
            Tensor::randperm(43)?.remainder(31)?,
        );
        optimizer.zero_grad();
        network
            .forward(&images)?
            .cross_entropy(&classes)?
            .backward()?;
        optimizer.step()
    })
}

#[test]
fn and_so_it_is_on_a_gpu() -> Result<()> {
    let _turn = turn();
    if !gpu::ready() {
        return Ok(());
    }
    let weight = Tensor::randn([131])?
        .to_device(Device::Cuda(0))?
        .requires_grad_(true)?;
    check_flat(Device::Cuda(0), || {
        weight
            .mul(&weight)?
            .backward_with(Some(&weight), Default::default())?;
        let grad = weight.take_grad().expect("backward has run");
        minitorch::no_grad(|| weight.add_with_(grad, -0.01)).map(drop)
    })
}

#[test]
fn the_cache_keeps_within_its_limit_and_can_be_emptied() -> Result<()> {
    let (_turn, cpu) = (turn(), Device::Cpu);
    memory::empty_cache(cpu)?;
    memory::reset_peaks(cpu)?;
    let (before, limit) = (memory::stats(cpu)?, memory::set_cache_limit(cpu, 100_000)?);
    (1..=20).try_for_each(|n| Tensor::empty([1024 * n]).map(drop))?;
    let after = memory::stats(cpu)?;
    memory::set_cache_limit(cpu, limit)?;
    let case = case!("tensors of 4, 8, ... 80 KiB, one at a time, with a limit of 100000 bytes");
    case.clone()
        .advice("This is what is spare.")
        .equal(80 << 10, after.reserved - before.reserved);
    case.advice("This is the peak in use.")
        .equal(80 << 10, after.peak_allocated - before.allocated);
    memory::empty_cache(cpu)?;
    case!("the bytes reserved after `empty_cache`")
        .equal(before.reserved, memory::stats(cpu)?.reserved);
    Ok(())
}

#[test]
fn a_block_goes_back_to_the_stream_that_allocated_it() -> Result<()> {
    let (_turn, device) = (turn(), Device::Cuda(0));
    if !gpu::ready() {
        return Ok(());
    }
    let misses = || -> Result<u64> {
        let before = memory::stats(device)?.misses;
        Tensor::empty_with([7777], None, device, None)?;
        Ok(memory::stats(device)?.misses - before)
    };
    let (first, other) = (misses()?, cuda::on_stream(&Stream::new(0)?, misses)?);
    case!("the misses for one size on a stream, on another, and on the first again")
        .equal([1, 1, 0], [first, other, misses()?]);
    Ok(())
}

#[test]
fn a_profile_has_a_table_and_a_trace_with_a_track_for_the_gpu() -> Result<()> {
    let _turn = turn();
    if !gpu::ready() {
        return Ok(());
    }
    let x = Tensor::randn([5, 3])?.to_device(Device::Cuda(0))?;
    let name = "a \"quoted\"\\label\n";
    let (_, seen) = profile(|| label(name, || x.mul(&x)?.mul(&x)))?;
    let case = case!("the profile of two products on a GPU, under a label");
    let rows = seen.rows();
    let calls: Vec<_> = rows
        .iter()
        .map(|row| (&*row.name, row.calls, row.self_gpu.is_zero()))
        .collect();
    case.equal(vec![("aten::mul.Tensor", 2, false), (name, 1, true)], calls);
    case.equal(rows[1].total, rows[0].self_host + rows[1].self_host);
    case.equal(2, format!("{seen:.1}").lines().count());

    let trace: Value = case.ok(serde_json::from_str(&seen.chrome_trace()));
    let events = trace["traceEvents"].as_array().expect("a list of events");
    let on = |track: u32| {
        events
            .iter()
            .filter(move |it| it["ph"] == "X" && it["tid"] == track)
    };
    case.equal((3, 2), (on(0).count(), on(1).count()));
    case.equal(Some(&json!(name)), on(0).next().map(|event| &event["name"]));
    case.equal(
        Some(&json!([[5, 3], [5, 3]])),
        on(1).next().map(|event| &event["args"]["inputs"]),
    );
    Ok(())
}
