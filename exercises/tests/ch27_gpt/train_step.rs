use exercises::case;
use minitorch::Result;
use minitorch::nn::Module;

use crate::numbers;
use crate::training::{five_texts, gradients, tiny_trainer};

#[test]
fn steps_along_the_clipped_gradient_of_this_batch() -> Result<()> {
    let mut yours = tiny_trainer(5)?;
    let mut ours = tiny_trainer(5)?;
    // These gradients belong to no step.
    yours.backward(&five_texts()?.narrow(0, 2, 1)?)?;
    for (step, start) in [(1, 0), (2, 3)] {
        let rows = five_texts()?.narrow(0, start, 2)?;
        ours.optimizer.zero_grad();
        let loss = ours.backward(&rows)?;
        let squares = gradients(&ours.model).into_iter().map(|x| x * x);
        let norm = squares.sum::<f64>().sqrt();
        assert!(norm > 1.1, "the batch must need clipping, but has {norm}");
        for parameter in ours.model.parameters() {
            parameter.grad().unwrap().div_(norm)?;
        }
        ours.optimizer.step()?;

        let case = case!("the loss of step {step}");
        case.close(&numbers(&loss), &[case.ok(yours.step(&rows))], 1e-4);
        let case = case!("the last layer normalisation after step {step}").advice(
            "Each step must clear the old gradients, and clip the new ones before it moves.",
        );
        let expected = ours.model.parameters();
        for (expected, got) in expected.iter().zip(yours.model.parameters()).rev().take(2) {
            case.close(&numbers(expected), &numbers(&got), 2e-6);
        }
    }
    Ok(())
}
