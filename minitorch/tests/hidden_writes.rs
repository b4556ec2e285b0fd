//! No write may change a tensor that requires grad without autograd's knowing.
#![cfg(feature = "nn")]

use minitorch::autograd::{Function, apply};
use minitorch::dispatch::{Key, Outputs};
use minitorch::library::Overload;
use minitorch::{Result, Tensor, no_grad};

fn weight() -> Result<Tensor> {
    Tensor::from_slice(&[2.0_f32, 3.0], &[2])?.requires_grad_(true)
}

#[test]
fn an_unrecorded_view_is_guarded_once_its_base_has_a_history() -> Result<()> {
    let base = Tensor::zeros([2])?;
    let view = no_grad(|| base.select(0, 0))?;
    view.fill_(1)?;
    base.add_(weight()?)?;
    assert!(view.mul_(2).is_err());
    assert!(Tensor::ones(())?.neg_out(&view).is_err());
    assert_eq!(base.to_vec::<f32>()?, [3.0, 3.0]);
    Ok(())
}

#[test]
fn a_custom_operator_is_guarded_wherever_its_written_argument_stands() -> Result<()> {
    let base = weight()?;
    let (view, plain) = (no_grad(|| base.select(0, 0))?, Tensor::ones(())?);
    let first = Overload::define("test::put(Tensor(a!) to, Tensor from) -> ()")?;
    let last = Overload::define("test::put_(Tensor from, Tensor(a!) to) -> ()")?;
    for (operator, to, from) in [(&first, 0, 1), (&last, 1, 0)] {
        operator.register(Key::Cpu, move |call| {
            call.arg::<&Tensor>(to)?.copy_(call.arg::<&Tensor>(from)?)?;
            Ok(Outputs::new())
        })?;
    }
    assert!(first.call(&[(&view).into(), (&plain).into()], &[]).is_err());
    assert!(last.call(&[(&plain).into(), (&view).into()], &[]).is_err());
    assert_eq!(base.to_vec::<f32>()?, [2.0, 3.0]);

    first.call(&[(&plain).into(), (&view).into()], &[])?;
    assert_eq!(plain.item::<f32>()?, 2.0);
    Ok(())
}

#[test]
fn a_stale_view_does_not_become_a_leaf() -> Result<()> {
    let (base, weight) = (Tensor::zeros([2])?, weight()?);
    let view = base.select(0, 1)?;
    base.add_(&weight)?;
    view.requires_grad_(true)?.backward()?;
    assert_eq!(
        weight.grad().expect("a gradient").to_vec::<f32>()?,
        [0.0, 1.0]
    );
    Ok(())
}

#[test]
fn a_view_older_than_its_leaf_cannot_write_to_it() -> Result<()> {
    let base = Tensor::ones([2])?;
    let view = base.select(0, 0)?;
    base.requires_grad_(true)?;
    assert!(view.mul_(2).is_err());
    Ok(())
}

#[test]
fn a_leaf_frozen_after_the_forward_pass_gets_no_gradient() -> Result<()> {
    let weight = weight()?;
    let loss = weight.sum()?;
    weight.requires_grad_(false)?;
    loss.backward()?;
    assert!(weight.grad().is_none());
    Ok(())
}

#[test]
fn the_input_that_a_function_returns_cannot_be_written_through() -> Result<()> {
    struct Identity;

    impl Function for Identity {
        fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)> {
            Ok((inputs[0].clone(), Vec::new()))
        }

        fn backward(&self, gradient: &Tensor, _: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
            Ok(vec![Some(gradient.clone())])
        }
    }

    let weight = weight()?;
    let result = apply(Identity, &[&weight])?;
    assert!(result.mul_(5).is_err());
    assert!(result.select(0, 0)?.mul_(5).is_err());
    assert_eq!(weight.to_vec::<f32>()?, [2.0, 3.0]);
    Ok(())
}
