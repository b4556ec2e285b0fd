use std::slice::from_ref;

use minitorch::optim::AdamW;

use super::*;

const VALUES: [f64; 2] = [2.0, -4.0];
const GRADIENT: [f64; 2] = [0.5, 0.25];

#[test]
fn decoupled_decay_shrinks_the_parameter() -> Result<()> {
    let parameter = with_grad(&VALUES, &GRADIENT)?;
    let rule = AdamW::default().eps(0.0).weight_decay(0.3);
    let case =
        case!("AdamW on {VALUES:?} with the gradient {GRADIENT:?}, lr 0.1 and a decay of 0.3");
    case.ok(Optimizer::new(vec![parameter.clone()], 0.1, rule)?.step());
    // Adam's first step is `lr` times the sign of the gradient.
    let shrunk = |factor: f64| VALUES.map(|value| value * factor - 0.1).to_vec();
    let got = numbers(&parameter);
    let mistakes = [
        (
            shrunk(1.0),
            "The caller's parameter has not shrunk. Write in place.",
        ),
        (shrunk(0.7), "The decay is scaled by the learning rate."),
    ];
    case.advice(diagnose(&got, &mistakes))
        .close(&shrunk(1.0 - 0.1 * 0.3), &got, 1e-12);
    Ok(())
}

#[test]
fn coupled_decay_goes_into_the_averages() -> Result<()> {
    let parameter = Tensor::from_slice(&VALUES, &[2])?;
    let gradient = Tensor::from_slice(&GRADIENT, &[2])?;
    let mean = parameter.zeros_like()?;
    let square = parameter.zeros_like()?;
    let (lr, beta1, beta2, decay, eps) = (0.1, 0.5, 0.9, 0.3, 0.0);
    let case = case!(
        "`mean` after Adam on {VALUES:?} with the gradient {GRADIENT:?}, beta1 0.5 and a coupled decay of 0.3"
    );
    case.ok(Tensor::_fused_adam_(
        from_ref(&parameter),
        from_ref(&gradient),
        from_ref(&mean),
        from_ref(&square),
        &[],
        &[Tensor::ones(())?],
        lr,
        beta1,
        beta2,
        decay,
        eps,
        false,
        false,
    ));
    let expected = [0, 1].map(|at| (1.0 - beta1) * (GRADIENT[at] + decay * VALUES[at]));
    case.close(&expected, &numbers(&mean), 1e-12);
    case!("the parameter after that step").close(&[1.9, -3.9], &numbers(&parameter), 1e-12);
    case!("the caller's gradient after that step")
        .advice("Make a new tensor for the gradient.")
        .equal(GRADIENT.to_vec(), numbers(&gradient));
    Ok(())
}
