//! The training loop, and measuring what it has achieved.

use crate::data::Batch;
use crate::nn::Module;
use crate::optim::{Optimizer, Rule};
use crate::{Result, Tensor, no_grad};

/// Turns a model's output and the targets into one number, as [`Tensor::cross_entropy`] does.
pub type LossFn = fn(&Tensor, &Tensor) -> Result<Tensor>;

/// Takes one step of the optimiser on one minibatch, and returns the loss from before the step.
///
/// The loss is `loss_fn` of the model's output and the targets. The step uses the gradient of this
/// loss alone, whatever gradients the parameters had before. The returned loss is detached, so that
/// it does not keep the computation graph alive.
pub fn train_step(
    model: &dyn Module,
    optimizer: &mut Optimizer<impl Rule>,
    loss_fn: LossFn,
    batch: &Batch,
) -> Result<Tensor> {
    // exercise: nn/train-step
    let output = model.forward(&batch.inputs)?;
    let loss = loss_fn(&output, &batch.targets)?;
    optimizer.zero_grad();
    loss.backward()?;
    optimizer.step()?;
    loss.detach()
    // end exercise
}

/// Takes a [`train_step`] on each minibatch in turn, and returns their losses as a vector.
///
/// The losses stay on the model's device: reading one would make the CPU wait for a GPU. With no
/// minibatches the result has the sizes `[0]`. A minibatch is asked for only after the step on the
/// one before, and the first error ends the epoch.
pub fn train_epoch(
    model: &dyn Module,
    optimizer: &mut Optimizer<impl Rule>,
    loss_fn: LossFn,
    batches: impl Iterator<Item = Result<Batch>>,
) -> Result<Tensor> {
    // exercise: nn/epoch
    let mut losses = Vec::new();
    for batch in batches {
        losses.push(train_step(model, optimizer, loss_fn, &batch?)?);
    }
    if losses.is_empty() {
        return Tensor::zeros([0]);
    }
    Tensor::stack(&losses)
    // end exercise
}

/// How a classifier did on some examples.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// For each example, the class with the largest logit.
    pub predictions: Vec<i64>,
    /// The fraction of the examples whose prediction is their target. It is NaN if there are none.
    pub accuracy: f64,
}

/// Runs a classifier on each minibatch in turn, inside [`no_grad`].
///
/// The model returns logits `[examples, classes]`, and the targets are `int64` classes
/// `[examples]`. Every example counts equally, although the minibatches may differ in size.
pub fn evaluate(
    model: &dyn Module,
    batches: impl Iterator<Item = Result<Batch>>,
) -> Result<Evaluation> {
    // exercise: nn/evaluate
    let mut predictions = Vec::new();
    let mut correct = 0;
    for batch in batches {
        let batch = batch?;
        let logits = no_grad(|| model.forward(&batch.inputs))?;
        let classes = logits.argmax(1)?;
        correct += classes.eq(&batch.targets)?.sum()?.item::<i64>()?;
        predictions.extend(classes.to_vec::<i64>()?);
    }
    let accuracy = correct as f64 / predictions.len() as f64;
    Ok(Evaluation {
        predictions,
        accuracy,
    })
    // end exercise
}
