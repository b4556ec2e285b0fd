use minitorch::autograd::is_grad_enabled;

use super::*;

/// Adds `lr * grad` to a parameter at its first update, twice that at its second, and so on.
struct Counting;

impl Rule for Counting {
    type State = f64;

    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn update(
        &self,
        parameter: &Tensor,
        grad: &Tensor,
        state: &mut Option<f64>,
        lr: f64,
    ) -> Result<()> {
        minitorch::ensure!(
            !is_grad_enabled(),
            Runtime,
            "the rule was called outside `no_grad`"
        );
        minitorch::ensure!(
            grad.item::<f64>()? >= 0.0,
            Value,
            "the rule refuses this gradient"
        );
        let count = state.get_or_insert(0.0);
        *count += 1.0;
        parameter.add_with_(grad, lr * *count).map(drop)
    }
}

#[test]
fn each_parameter_with_a_gradient_is_updated_with_its_own_state() -> Result<()> {
    let parameters = vec![
        with_grad(&[0.0], &[1.0])?,
        leaf(&[0.0], &[1])?,
        with_grad(&[0.0], &[10.0])?,
    ];
    let values = || parameters.iter().flat_map(numbers).collect::<Vec<_>>();
    let mut optimizer = Optimizer::new(parameters.clone(), 0.5, Counting)?;
    let rule = "a rule that adds lr * grad * (the number of the parameter's updates)";

    let case = case!("three parameters of 0, the gradients 1, None and 10, lr 0.5, and {rule}");
    case.ok(optimizer.step());
    let mistakes = [(
        vec![0.5, 0.0, 0.0],
        "Go on after a parameter that has no gradient.",
    )];
    case.advice(diagnose(&values(), &mistakes))
        .equal(vec![0.5, 0.0, 5.0], values());
    case!("the first gradient, after the step").equal(vec![1.0], grad(&parameters[0]));

    parameters[1].set_grad(&Tensor::from_slice(&[100.0], &[1])?)?;
    optimizer.set_lr(2.0)?;
    let case = case!("a second step, with the gradients 1, 100 and 10, lr 2, and {rule}");
    case.ok(optimizer.step());
    let mistakes = [(
        vec![2.5, 200.0, 25.0],
        "The state is lost between the steps.",
    )];
    case.advice(diagnose(&values(), &mistakes))
        .equal(vec![4.5, 200.0, 45.0], values());
    Ok(())
}

#[test]
fn the_rule_s_error_is_returned() -> Result<()> {
    let mut optimizer = Optimizer::new(vec![with_grad(&[0.0], &[-1.0])?], 0.5, Counting)?;
    case!("a rule that fails").refused(optimizer.step(), &["refuses this gradient"]);
    Ok(())
}
