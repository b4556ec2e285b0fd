//! Trains a small GPT from nothing, with AdamW, gradient clipping and, on a GPU, autocast.

mod batch;
#[path = "../support/cli.rs"]
mod cli;
mod options;
#[path = "../support/pictures.rs"]
mod pictures;
mod run;
#[cfg(test)]
mod tests;
mod text;
mod trainer;

use std::process::ExitCode;
use std::time::Instant;

use cli::Outcome;
use minitorch::Tensor;
use minitorch::gpt::{Gpt, Sampling};
use minitorch::nn::Module;
use options::{Options, USAGE};
use run::Run;

const REPORTS: usize = 20;

fn main() -> ExitCode {
    cli::main(USAGE, Options::parse, train)
}

fn train(options: &Options) -> Outcome {
    let device = cli::describe(options.device)?;
    let mut run = Run::open(options)?;
    let cast = run
        .trainer
        .narrow_dtype()
        .map(|dtype| format!(", autocast to {dtype}"));
    println!("device: {device}{}", cast.unwrap_or_default());
    let parameters: usize = run
        .trainer
        .model
        .parameters()
        .iter()
        .map(Tensor::numel)
        .sum();
    println!("model: {parameters} parameters, after {} steps", run.step());

    let (start, steps) = (Instant::now(), options.steps);
    while run.step() < steps {
        let loss = run.advance()?;
        if run.step() == 1 || run.step().is_multiple_of(steps.div_ceil(REPORTS)) {
            let seconds = start.elapsed().as_secs_f64();
            println!(
                "step {:5}/{steps}  loss {loss:.4}  {seconds:6.1} s",
                run.step()
            );
        }
    }
    run.export()?;
    println!("\n{}\n", sample(&run.trainer.model, options.seed)?);
    println!("loss curve: {}", options.out.join(run::CURVE).display());
    println!(
        "saved in {}, which the gpt2 example takes as --model",
        options.out.display()
    );
    println!("held-out loss: {:.3}", run.held_out_loss()?);
    Ok(())
}

/// Lets the model write as much as it can see, from the start of a line.
fn sample(model: &Gpt, seed: u64) -> Outcome<String> {
    let count = model.config().context - 1;
    if count == 0 {
        return Ok(String::new());
    }
    minitorch::manual_seed(seed);
    let tokens = model.generate(&[b'\n'.into()], count, Sampling::new(0.8, 40)?)?;
    let bytes = tokens
        .map(|token| Ok(token? as u8))
        .collect::<Outcome<Vec<_>>>()?;
    Ok(cli::printable(&String::from_utf8_lossy(&bytes)))
}
