use minitorch::train::train_step;

use super::*;

#[test]
fn steps_by_the_gradient_of_this_minibatch_alone() -> Result<()> {
    for old_gradient in [None, Some(100.0)] {
        let model = Scale::new(1.0)?;
        if let Some(old) = old_gradient {
            model.0.set_grad(&Tensor::from_slice(&[old], &[1])?)?;
        }
        let mut optimizer = Optimizer::new(model.parameters(), 0.1, Sgd::default())?;
        let case = case!(
            "y = w * x from w = 1, with x = 2, the target 5, squared error, lr 0.1 and the old gradient {old_gradient:?}"
        );
        let loss = case.ok(train_step(
            &model,
            &mut optimizer,
            Tensor::mse_loss,
            &batch(&[2.0], &[5.0])?,
        ));
        // The gradient is 2 * (2 - 5) * 2.
        let got = numbers(&model.0);
        let mistakes = [
            (
                vec![1.0],
                "The parameter has not moved. Is there a gradient when `step` runs?",
            ),
            (vec![-7.8], "`backward` added to the old gradient."),
        ];
        case.advice(diagnose(&got, &mistakes))
            .close(&[2.2], &got, 1e-12);
        let case = case!("the loss that is returned for the output 2 and the target 5");
        case.close(&[9.0], &numbers(&loss), 1e-12);
        case.require(!loss.requires_grad(), "a detached loss", &loss);
    }
    Ok(())
}

#[test]
fn the_loss_function_gets_the_output_and_then_the_targets() -> Result<()> {
    let model = Scale::new(1.0)?;
    let mut optimizer = Optimizer::new(model.parameters(), 0.1, Sgd::default())?;
    let case = case!("a loss of output - targets, with the output 2 and the target 5");
    let loss = train_step(
        &model,
        &mut optimizer,
        |output, targets| output - targets,
        &batch(&[2.0], &[5.0])?,
    );
    case.close(&[-3.0], &numbers(&case.ok(loss)), 1e-12);
    Ok(())
}
