use exercises::case;
use minitorch::Result;

use crate::numbers;
use crate::training::{five_texts, gradients, tiny_trainer, with_passes};

#[test]
fn gives_the_loss_and_the_gradients_of_the_whole_batch() -> Result<()> {
    let texts = five_texts()?;
    let whole = tiny_trainer(5)?;
    let expected = numbers(&whole.backward(&texts)?);
    for (micro_batch, sizes) in [(1, &[1; 5][..]), (2, &[2, 2, 1]), (3, &[3, 2])] {
        let trainer = tiny_trainer(micro_batch)?;
        let advice = if micro_batch == 1 {
            "Each micro-batch's loss is a mean over its own rows alone."
        } else {
            "The last micro-batch is smaller, so it must count for less."
        };
        let case = case!("5 texts in micro-batches of {micro_batch}");
        let (loss, passes) = with_passes(|| case.ok(trainer.backward(&texts)));
        case.equal((0, false), (loss.dim(), loss.requires_grad()));
        let case = case.advice(advice);
        case.close(&expected, &numbers(&loss), 1e-4);
        case.close(&gradients(&whole.model), &gradients(&trainer.model), 1e-4);
        case!("the rows of each forward pass, for 5 texts in micro-batches of {micro_batch}")
            .equal(
                sizes.to_vec(),
                passes.iter().map(|pass| pass.rows).collect(),
            );
        case!("whether a backward pass came before the second forward pass")
            .advice("One backward pass at the end keeps every micro-batch's saved tensors alive.")
            .equal(true, passes[1].follows_backward);
    }
    Ok(())
}

#[test]
fn adds_to_the_gradients_that_are_there() -> Result<()> {
    let texts = five_texts()?;
    let trainer = tiny_trainer(3)?;
    let case = case!("the gradients after two calls with the same batch");
    case.ok(trainer.backward(&texts));
    let doubled: Vec<_> = gradients(&trainer.model).iter().map(|x| 2.0 * x).collect();
    case.ok(trainer.backward(&texts));
    case.close(&doubled, &gradients(&trainer.model), 1e-4);
    Ok(())
}
