//! Chapter 17's milestone: train a network, through every layer that you have built.

#[path = "../support/cli.rs"]
mod cli;
#[path = "../data/mod.rs"]
mod data;
mod folder;
mod models;
mod options;
#[path = "../support/pictures.rs"]
mod pictures;
mod run;
mod sheet;
#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::time::Instant;

use cli::Outcome;
use options::{Options, USAGE};
use run::Run;

fn main() -> ExitCode {
    cli::main(USAGE, Options::parse, train)
}

fn train(options: &Options) -> Outcome {
    let Options { out, epochs, .. } = options;
    println!("device: {}", cli::describe(options.device)?);
    let [train, test] = options.data.as_deref().map_or_else(digits, folder::load)?;
    let refusal = |error| {
        format!(
            "cannot make {}: {error}.\nChoose another --out.",
            out.display()
        )
    };
    std::fs::create_dir_all(out).map_err(refusal)?;

    let (mut run, start) = (Run::open(options, &train)?, Instant::now());
    for epoch in run.epochs_done() + 1..=*epochs {
        let loss = run.epoch()?;
        let seconds = start.elapsed().as_secs_f64();
        println!("epoch {epoch:2}/{epochs}  loss {loss:.4}  {seconds:5.1} s");
    }

    let evaluation = run.evaluate(&test)?;
    let [curve, sheet] = ["loss.svg", "predictions.svg"].map(|name| out.join(name));
    pictures::loss_curve(&curve, &run.losses)?;
    sheet::draw(&sheet, &test, &evaluation.predictions)?;
    println!("pictures: {} and {}", curve.display(), sheet.display());
    println!("test accuracy: {:.3}", evaluation.accuracy);
    Ok(())
}

/// The built-in digits, with each row of 64 pixels as a square.
fn digits() -> minitorch::Result<[data::Labelled; 2]> {
    let mut parts = data::digits()?;
    for part in &mut parts {
        part.images = part.images.view([-1, 8, 8])?;
    }
    Ok(parts)
}
