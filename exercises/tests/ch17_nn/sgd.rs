use super::*;

#[test]
fn takes_pytorch_s_steps() -> Result<()> {
    let plain = Sgd::default();
    for (name, rule, advice) in [
        ("sgd", plain, "Step against the gradient, in place."),
        (
            "sgd_momentum",
            plain.momentum(0.9),
            "Keep a `deep_clone` as the first velocity.",
        ),
        (
            "sgd_decay",
            plain.momentum(0.5).weight_decay(0.3),
            "Decay comes before momentum.",
        ),
    ] {
        check_steps(
            |step| case!("step {step} of {rule:?}").advice(advice),
            name,
            rule,
        )?;
    }
    Ok(())
}

#[test]
fn decay_works_without_momentum() -> Result<()> {
    let parameter = with_grad(&[2.0], &[1.0])?;
    let rule = Sgd::default().weight_decay(0.25);
    let case = case!("a parameter of 2 with a gradient of 1, lr 0.1 and {rule:?}");
    case.ok(Optimizer::new(vec![parameter.clone()], 0.1, rule)?.step());
    let got = numbers(&parameter);
    let advice = diagnose(
        &got,
        &[(vec![1.9], "The decay applies with no momentum too.")],
    );
    let case = case.advice(advice);
    case.close(&[2.0 - 0.1 * (1.0 + 0.25 * 2.0)], &got, 1e-12);
    case.equal(vec![1.0], grad(&parameter));
    Ok(())
}

#[test]
fn the_velocity_does_not_depend_on_the_learning_rate() -> Result<()> {
    let parameter = with_grad(&[1.0], &[2.0])?;
    let rule = Sgd::default().momentum(0.5);
    let mut optimizer = Optimizer::new(vec![parameter.clone()], 0.1, rule)?;
    let case = case!("a parameter of 1, momentum 0.5, and two gradients of 2 at lr 0.1 and 0.01");
    case.ok(optimizer.step());
    optimizer.set_lr(0.01)?;
    case.ok(optimizer.step());
    let got = numbers(&parameter);
    let advice = diagnose(
        &got,
        &[(vec![0.68], "Keep the learning rate out of the velocity.")],
    );
    case.advice(advice)
        .close(&[1.0 - 0.1 * 2.0 - 0.01 * 3.0], &got, 1e-12);
    Ok(())
}
