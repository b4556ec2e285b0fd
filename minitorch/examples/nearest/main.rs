//! Chapter 6's milestone: your operator reads digits, and plans a job for a GPU that you lack.

mod distances;

use minitorch::dispatch::Value;
use minitorch::{Device, Result, Tensor, fake_mode};

const DIGITS: &[u8] = include_bytes!("../data/digits.bin");
const PIXELS: usize = 64;
const ASKED: usize = 100;

fn main() -> Result<()> {
    let distances = distances::define()?;
    println!("{}\n", distances.schema());

    let count = DIGITS.len() / (PIXELS + 1);
    let (pixels, labels) = DIGITS.split_at(count * PIXELS);
    let pixels: Vec<f32> = pixels.iter().map(|&ink| ink.into()).collect();
    let images = Tensor::from_slice(&pixels, &[count, PIXELS])?;
    let known = count - ASKED;
    let (examples, asked) = (images.narrow(0, 0, known)?, images.narrow(0, known, ASKED)?);
    for p in [1, 2] {
        let outputs = distances.call(
            &[(&asked).into(), (&examples).into()],
            &[("p", Value::Int(p))],
        )?;
        let table = outputs[0].to_vec::<f32>()?;
        let guesses = table.chunks(known).map(|row| labels[nearest(row)]);
        let right = guesses
            .zip(&labels[known..])
            .filter(|&(guess, &label)| guess == label)
            .count();
        println!("p={p}: the nearest known digit is right for {right} of {ASKED}");
    }

    let huge = fake_mode(|| {
        Tensor::empty_options([1_000_000, PIXELS])
            .device(Device::Cuda(7))
            .call()
    })?;
    let plan = &distances.call(&[(&huge).into(), (&huge).into()], &[])?[0];
    let gigabytes = plan.storage().nbytes() / 1_000_000_000;
    println!("\nA million digits against a million would take {gigabytes} GB:\n{plan}");
    Ok(())
}

fn nearest(distances: &[f32]) -> usize {
    (0..distances.len())
        .min_by(|&i, &j| distances[i].total_cmp(&distances[j]))
        .unwrap_or(0)
}
