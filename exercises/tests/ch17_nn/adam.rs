use super::*;

#[test]
fn takes_pytorch_s_steps() -> Result<()> {
    let plain = Adam::default();
    for (name, rule) in [
        ("adam", plain),
        ("adam_tuned", plain.betas(0.6, 0.8).eps(1e-2)),
    ] {
        let advice = |step| match step {
            1 => "Correct both averages for their start at 0, and add eps after the root.",
            _ => "The averages are updated in place, and stored without the correction.",
        };
        check_steps(
            |step| case!("step {step} of {rule:?}").advice(advice(step)),
            name,
            rule,
        )?;
    }
    Ok(())
}
