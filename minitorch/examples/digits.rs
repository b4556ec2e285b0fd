//! Chapter 10's milestone: a trained network reads handwritten digits, on your kernels.

mod data;

use minitorch::{Result, Tensor};

const WEIGHTS: &[u8] = include_bytes!("data/reader.bin");
const SHOWN: usize = 8;

fn main() -> Result<()> {
    let [_, data::Labelled { images, labels }] = data::digits()?;
    let mut weights = WEIGHTS
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes));
    let mut layer = |x: &Tensor, outputs: usize| {
        let inputs = x.size(1)?;
        let mut next = |sizes: &[usize]| {
            Tensor::from_slice(
                &Vec::from_iter(weights.by_ref().take(sizes.iter().product())),
                sizes,
            )
        };
        let (weight, bias) = (next(&[outputs, inputs])?, next(&[outputs])?);
        bias.addmm(x, &weight.t()?)
    };
    let hidden = layer(&images, 32)?.relu()?;
    let probabilities = layer(&hidden, 10)?.softmax(1)?;
    let guesses = probabilities.argmax(1)?;

    // Putting the row first makes each printed line one run of pixels, across all the images.
    let strip = images
        .narrow(0, 0, SHOWN)?
        .view([SHOWN, 8, 8])?
        .transpose(0, 1)?;
    for line in strip.to_vec::<f32>()?.chunks(SHOWN * 8) {
        let shade = |&ink: &f32| [' ', '.', '+', '#', '@'][(ink * 4.0).round() as usize];
        let cells: Vec<String> = line
            .chunks(8)
            .map(|row| row.iter().map(shade).collect())
            .collect();
        println!("{}", cells.join("  ").trim_end());
    }
    let confidences = probabilities.amax([1])?.to_vec::<f32>()?;
    for (guess, confidence) in guesses.to_vec::<i64>()?.iter().zip(confidences).take(SHOWN) {
        print!(" {guess} {:3.0}%   ", 100.0 * confidence);
    }
    let right: i64 = guesses.eq(&labels)?.sum()?.item()?;
    println!(
        "\n\n{right} of {} held-out digits read correctly",
        labels.numel()
    );
    Ok(())
}
