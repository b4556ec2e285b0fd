//! Timing each side of one piece of work in turn.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use minitorch::{Device, memory};

use crate::check::{CHECKED_CALL, Summary};
use crate::library::Library;
use crate::peer::Peers;
use crate::results::{Row, Timing};
use crate::works::{Call, Work};

/// Checks `work`, and times it. What this machine cannot run is explained in `skipped`.
pub fn side_by_side(
    work: &Work,
    device: Device,
    peers: &mut Peers,
    rounds: u8,
    skipped: &mut Vec<String>,
) -> Result<Option<Row>> {
    memory::empty_cache(device)?;
    if let Some(reason) = work.obstacle(device)? {
        skipped.push(format!("{}: {reason}", work.name));
        return Ok(None);
    }
    let expected = peers.prepare(work)?;
    let mut call = work.prepare(device)?;
    for _ in 1..CHECKED_CALL {
        call()?;
    }
    Summary::of(&call()?)?.check(&expected, work.tolerance)?;

    let mut is_ready = |library: Library| {
        let added = peers.add(library);
        added
            .map_err(|error| skipped.push(format!("{}: {library}: {error}", work.name)))
            .is_ok()
    };
    let rivals: Vec<_> = work
        .rivals
        .iter()
        .copied()
        .filter(|it| is_ready(it.library))
        .collect();
    // The first side is ours.
    let sides: Vec<_> = [None]
        .into_iter()
        .chain(rivals.iter().map(|it| Some(it.library)))
        .collect();

    let mut last = Some(Library::Torch);
    let timings = take_turns(sides.len(), rounds, device, |side, calls| {
        if device == Device::Cpu && last != sides[side] {
            std::thread::sleep(spin_time(std::mem::replace(&mut last, sides[side])));
        }
        match sides[side] {
            Some(library) => peers.time(library, calls),
            None => time_ours(&mut call, device, calls),
        }
    })?;
    let Work {
        ref name,
        amount,
        in_mean,
        ..
    } = *work;
    let rivals = rivals
        .into_iter()
        .zip(timings[1..].iter().copied())
        .collect();
    Ok(Some(Row {
        name: name.clone(),
        amount,
        in_mean,
        ours: timings[0],
        rivals,
    }))
}

/// Returns how long to wait for a library's idle threads, which spin before they sleep.
fn spin_time(library: Option<Library>) -> Duration {
    Duration::from_millis(match library {
        Some(Library::Numpy) => 120,
        Some(Library::Torch | Library::Compile) => 30,
        _ => 2,
    })
}

/// `time` returns the seconds that a side takes for some calls.
fn take_turns(
    sides: usize,
    rounds: u8,
    device: Device,
    mut time: impl FnMut(usize, usize) -> Result<f64>,
) -> Result<Vec<Timing>> {
    // A round lasts about this many seconds. A GPU's times are steadier.
    let round = if device == Device::Cpu { 0.03 } else { 0.015 };
    let (mut counts, mut is_long) = (vec![1; sides], true);
    for (side, calls) in counts.iter_mut().enumerate() {
        let mut seconds = time(side, 1)?;
        is_long &= seconds > 5.0 * round;
        while seconds < round / 4.0 {
            *calls *= 2;
            seconds = time(side, *calls)?;
        }
        *calls = (*calls as f64 * round / seconds).ceil() as usize;
    }
    let mut seconds = vec![Vec::new(); sides];
    for round in 0..usize::from(rounds) {
        for side in (0..sides).map(|turn| (turn + round) % sides) {
            // A shorter run first wakes the threads and fills the caches. Long calls need none.
            if !is_long {
                time(side, counts[side].div_ceil(2))?;
            }
            seconds[side].push(time(side, counts[side])? / counts[side] as f64);
        }
    }
    Ok(seconds.into_iter().map(summarize).collect())
}

fn summarize(mut seconds: Vec<f64>) -> Timing {
    seconds.sort_by(f64::total_cmp);
    let [low, median, high] = [0.25, 0.5, 0.75].map(|fraction| {
        let position: f64 = fraction * (seconds.len() - 1) as f64;
        let [below, above] = [position.floor(), position.ceil()].map(|at| seconds[at as usize]);
        below + position.fract() * (above - below)
    });
    Timing {
        seconds: median,
        spread: (high - low) / 2.0 / median,
    }
}

/// Waits for all the work that was queued on the device.
pub fn synchronize(device: Device) -> Result<()> {
    if let Device::Cuda(index) = device {
        minitorch::cuda::synchronize(index)?;
    }
    Ok(())
}

fn time_ours(call: &mut Call, device: Device, calls: usize) -> Result<f64> {
    synchronize(device)?;
    let start = Instant::now();
    for _ in 0..calls {
        black_box(call()?);
    }
    synchronize(device)?;
    Ok(start.elapsed().as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_interpolate_as_numpys_do() {
        let Timing { seconds, spread } = summarize(vec![8.0, 1.0, 4.0, 2.0]);
        assert_eq!((seconds, spread), (3.0, (5.0 - 1.75) / 2.0 / 3.0));
    }

    #[test]
    fn each_side_gets_the_time_of_its_own_call() {
        let costs = [0.25, 1.0 / 1024.0, 1.0 / 65536.0];
        let timings = take_turns(3, 4, Device::Cpu, |side, calls| {
            Ok(costs[side] * calls as f64)
        });
        assert!(
            timings
                .unwrap()
                .iter()
                .map(|timing| timing.seconds)
                .eq(costs)
        );
    }
}
