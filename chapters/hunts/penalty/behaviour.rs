//! The course's tests of your fix. They tell more than the report does, so read them last.

use exercises::case;
use minitorch::autograd::{Graph, grad};
use minitorch::{Result, Tensor};

fn leaf(values: [f64; 3]) -> Result<Tensor> {
    Tensor::from_slice(&values, &[3])?.requires_grad_(true)
}

fn grad_of(leaf: &Tensor) -> Tensor {
    leaf.grad().expect("the leaf has a gradient")
}

#[test]
fn a_later_pass_changes_only_the_leaves_that_it_reaches() -> Result<()> {
    let a = leaf([1.0, -2.0, 0.5])?;
    let b = leaf([4.0, 7.0, -3.0])?;
    let total = a.add(&b)?;
    total
        .mul(&total)?
        .sum()?
        .backward_with(None, Graph::Create)?;
    b.sum()?.backward()?;

    let case = case!("the sum of (a + b)² with Graph::Create, and then the sum of b");
    case.close(&[10.0, 10.0, -5.0], &grad_of(&a).to_vec::<f64>()?, 0.0);
    case.close(&[11.0, 11.0, -4.0], &grad_of(&b).to_vec::<f64>()?, 0.0);
    Ok(())
}

#[test]
fn the_gradient_that_a_caller_passes_stays_as_it_is() -> Result<()> {
    let x = leaf([1.0, -2.0, 0.5])?;
    let given = Tensor::from_slice(&[3.0, 5.0, -8.0], &[3])?;
    x.view([3])?.backward_with(Some(&given), Graph::Create)?;
    x.sum()?.backward()?;

    let case = case!("the tensor given to a pass with Graph::Create, after a second pass");
    case.close(&[3.0, 5.0, -8.0], &given.to_vec::<f64>()?, 0.0);
    Ok(())
}

#[test]
fn a_gradient_can_still_be_differentiated() -> Result<()> {
    let x = leaf([1.0, -2.0, 0.5])?;
    x.mul(&x)?
        .mul(&x)?
        .sum()?
        .backward_with(None, Graph::Create)?;

    let case = case!("the second derivative of x³, through `grad`");
    let second = case.ok(grad(&[(&grad_of(&x).sum()?, None)], &[&x], Graph::Free));
    let second = second[0].as_ref().expect("it depends on x");
    case.close(&[6.0, -12.0, 3.0], &second.to_vec::<f64>()?, 1e-12);
    Ok(())
}
