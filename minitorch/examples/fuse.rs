//! Chapter 26's milestone: six operators become one kernel.
//!
//! It prints the plan, the kernel and the bytes saved. `--time cpu` or `--time cuda` then races the
//! compiled function against the plain one there.

use std::error::Error;
use std::time::{Duration, Instant};

use minitorch::{Device, Result, Tensor, compile, cuda};

const SIDE: usize = 4096;
const ROUNDS: usize = 9;
const CALLS_A_ROUND: u32 = 5;

/// What follows a matrix product in a network: a bias, a quick GELU, a scale and a skip connection.
fn tail(inputs: &[Tensor]) -> Result<Vec<Tensor>> {
    let y = inputs[0].add(&inputs[1])?;
    let gate = y.mul(1.702)?.sigmoid()?;
    Ok(vec![y.mul(&gate)?.mul(0.9)?.add(&inputs[2])?])
}

fn main() -> Result<(), Box<dyn Error>> {
    let timed: Option<Device> = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => None,
        [flag, device] if flag == "--time" => Some(device.parse()?),
        _ => return Err("expected no arguments, or --time DEVICE".into()),
    };
    let empty = |sizes: &[usize]| Tensor::empty_options(sizes).device(timed).call();
    let inputs = [
        empty(&[SIDE, SIDE])?,
        empty(&[SIDE])?,
        empty(&[SIDE, SIDE])?,
    ];

    let compiled = compile(tail);
    let plan = compiled.plan(&inputs.each_ref())?;
    println!("{plan}\n");
    plan.kernels()
        .for_each(|kernel| println!("{}", kernel.source()));
    let traffic = plan.traffic();
    let [unfused, fused] = [traffic.unfused, traffic.fused].map(|bytes| bytes >> 20);
    println!(
        "unfused, it moves {unfused} MiB; fused, {fused}: {} MiB saved",
        unfused - fused
    );

    let Some(device) = timed else { return Ok(()) };
    for input in &inputs {
        input.normal_()?;
    }
    let (plain, fast) = (|| tail(&inputs), || compiled.call(&inputs.each_ref()));
    let differing = plain()?[0].ne(&fast()?[0])?.sum()?.item::<i64>()?;
    println!("{differing} of {} results differ", SIDE * SIDE);
    let (plain, fast) = (median_time(device, plain)?, median_time(device, fast)?);
    let gain = plain.div_duration_f64(fast);
    println!("on {device}: unfused {plain:.2?}, fused {fast:.2?}, {gain:.1} times as fast");
    Ok(())
}

fn median_time(device: Device, call: impl Fn() -> Result<Vec<Tensor>>) -> Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        (0..CALLS_A_ROUND).try_for_each(|_| call().map(drop))?;
        if let Device::Cuda(index) = device {
            cuda::synchronize(index)?;
        }
        times.push(start.elapsed() / CALLS_A_ROUND);
    }
    times.sort();
    Ok(times[ROUNDS / 2])
}
