use minitorch::autograd::is_grad_enabled;
use minitorch::train::evaluate;

use super::*;

/// Its logits are minus its input.
struct Smallest;

impl Module for Smallest {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        minitorch::ensure!(
            !is_grad_enabled(),
            Runtime,
            "the model was called outside `no_grad`"
        );
        input.neg()
    }
}

#[test]
fn every_example_counts_equally() -> Result<()> {
    let inputs = [[1, 5, 9], [7, 8, 2], [4, 3, 6], [9, 0, 1], [2, 6, 1]];
    let inputs = Tensor::from_slice::<i64>(inputs.as_flattened(), &[5, 3])?.to_dtype(DType::F32)?;
    let targets = Tensor::from_slice(&[0_i64, 2, 0, 1, 1], &[5])?;
    for batch_size in [5, 4] {
        let loader = DataLoader::new(&inputs, &targets, batch_size)?;
        let case = case!(
            "the predictions [0, 2, 1, 1, 2] against [0, 2, 0, 1, 1], in minibatches of {batch_size}"
        );
        let got = case.ok(evaluate(&Smallest, loader.batches()?));
        case.equal(vec![0, 2, 1, 1, 2], got.predictions);
        let mistakes = [(
            vec![0.375],
            "That is the mean of the minibatches' accuracies.",
        )];
        case.advice(diagnose(&[got.accuracy], &mistakes))
            .close(&[0.6], &[got.accuracy], 1e-6);
    }
    Ok(())
}

#[test]
fn no_examples_have_no_accuracy() {
    let case = case!("no minibatches");
    let got = case.ok(evaluate(&Smallest, std::iter::empty()));
    case.close(&[f64::NAN], &[got.accuracy], 0.0);
}

#[test]
fn the_loader_s_error_is_returned() {
    let broken = minitorch::Error::new(minitorch::ErrorKind::Io, "unreadable");
    case!("a minibatch that is an error").refused(
        evaluate(&Smallest, [Err(broken)].into_iter()),
        &["unreadable"],
    );
}
