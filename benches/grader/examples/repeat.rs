//! Shows how repeatable this machine's scores are, by handing in one build many times.
//!
//! `cargo run -p minitorch-grader --example repeat -- FOLDER TIMES PROBLEM...`, where FOLDER is the
//! `target/bench` of a workspace in which `minitorch bench` has been run.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use minitorch_grader::outcome::{Outcome, Timing};
use minitorch_grader::problem;
use minitorch_grader::timer::Timer;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, times, names @ ..] = &arguments[..] else {
        bail!("give a workspace's target/bench, a count, and problems or chapters");
    };
    let problems = names
        .iter()
        .map(|name| problem::select(name))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let [reference, own] = ["reference", "own"].map(|name| Path::new(folder).join(name));
    let mut timer = Timer::new(&reference, &problems)?;
    println!("{:?}\n{}", timer.machine(), timer.protection());

    let (mut timings, start) = (vec![Vec::new(); problems.len()], Instant::now());
    for _ in 0..times.parse()? {
        for (index, outcome) in timer.time(&own, &problems)?.into_iter().enumerate() {
            match outcome {
                Outcome::Timed(timing) => {
                    let (id, seconds) = (problems[index].id, start.elapsed().as_secs_f64());
                    eprintln!("{seconds:5.1} s: {id} scores {:.4}", timing.speedup());
                    timings[index].push(timing);
                }
                other => println!("{}: {other:?}", problems[index].id),
            }
        }
    }
    for (problem, timings) in problems
        .iter()
        .zip(&timings)
        .filter(|(_, it)| !it.is_empty())
    {
        let range = |measure: fn(&Timing) -> f64| {
            let values = || timings.iter().map(measure);
            (
                values().fold(f64::MAX, f64::min),
                values().fold(0.0, f64::max),
            )
        };
        let (fastest, slowest) = range(|it| it.student.seconds * 1e3);
        let (least, most) = range(Timing::speedup);
        println!(
            "{:33} {fastest:7.3} to {slowest:7.3} ms; score {least:.3} to {most:.3} ({:.1}% apart); \
             noise {:.1}%; {:.0} calls; flags {:?}",
            problem.id,
            100.0 * (most / least - 1.0),
            100.0 * range(Timing::noise).1,
            range(|it| it.student.calls as f64).1,
            timings.iter().flat_map(|it| &it.flags).collect::<Vec<_>>(),
        );
    }
    println!("{:.1} s in all", start.elapsed().as_secs_f64());
    Ok(())
}
