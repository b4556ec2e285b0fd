use minitorch::train::train_epoch;

use super::*;

fn train(model: &Scale, batches: impl Iterator<Item = Result<Batch>>) -> Result<Tensor> {
    let mut optimizer = Optimizer::new(model.parameters(), 0.05, Sgd::default())?;
    train_epoch(model, &mut optimizer, Tensor::mse_loss, batches)
}

#[test]
fn takes_a_step_on_each_minibatch() -> Result<()> {
    let examples = [(2.0, 5.0), (-1.0, 0.5), (3.0, 4.0)];
    for count in [1, 3, 0] {
        let examples = &examples[..count];
        let mut factor = 1.0;
        let mut expected = Vec::new();
        for (x, target) in examples {
            let error: f64 = factor * x - target;
            expected.push(error * error);
            factor -= 0.05 * 2.0 * error * x;
        }
        let model = Scale::new(1.0)?;
        let case =
            case!("y = w * x from w = 1, at lr 0.05, on the minibatches (x, target) {examples:?}");
        let losses = case.ok(train(
            &model,
            examples.iter().map(|&(x, y)| batch(&[x], &[y])),
        ));
        case.equal(&[count][..], losses.sizes());
        case.close(&expected, &numbers(&losses), 1e-12);
        case.close(&[factor], &numbers(&model.0), 1e-12);
    }
    Ok(())
}

#[test]
fn an_error_ends_the_epoch_after_the_steps_before_it() -> Result<()> {
    let model = Scale::new(1.0)?;
    let broken = minitorch::Error::new(minitorch::ErrorKind::Io, "unreadable");
    let batches = [batch(&[2.0], &[5.0]), Err(broken), batch(&[3.0], &[4.0])];
    let case = case!("three minibatches, of which the second is an error");
    case.refused(train(&model, batches.into_iter()), &["unreadable"]);
    case.advice("Take each step before you ask for the next minibatch.")
        .close(&[1.6], &numbers(&model.0), 1e-12);
    Ok(())
}

#[test]
fn the_losses_stay_on_the_device() -> Result<()> {
    let meta = || Tensor::empty_with([1], None, Device::Meta, None);
    let model = Scale(meta()?.requires_grad_(true)?);
    let batch = Batch {
        inputs: meta()?,
        targets: meta()?,
    };
    let case = case!("a model on Meta, whose losses have no elements")
        .advice("Join the losses as tensors, without `item`.");
    let losses = case.ok(train(&model, [Ok(batch)].into_iter()));
    case.equal(Device::Meta, losses.device());
    Ok(())
}
