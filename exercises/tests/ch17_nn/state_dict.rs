use super::*;

#[test]
fn names_each_tensor_by_its_parameter_s_position() -> Result<()> {
    let parameters = vec![
        with_grad(&[0.0], &[2.0])?,
        leaf(&[0.0], &[1])?,
        with_grad(&[0.0], &[4.0])?,
    ];
    let mut optimizer = Optimizer::new(parameters, 0.1, Adam::default().betas(0.75, 0.5))?;
    let case = case!("Adam before its first step");
    case.equal(0, case.ok(optimizer.state_dict()).len());

    optimizer.step()?;
    let case =
        case!("Adam with the betas 0.75 and 0.5, after a step on the gradients 2, None and 4");
    let state = case.ok(optimizer.state_dict());
    let got: Vec<_> = state
        .iter()
        .map(|(name, it)| (&**name, numbers(it)[0]))
        .collect();
    let expected = vec![
        ("0.exp_avg", 0.5),
        ("0.exp_avg_sq", 2.0),
        ("0.step", 1.0),
        ("2.exp_avg", 1.0),
        ("2.exp_avg_sq", 8.0),
        ("2.step", 1.0),
    ];
    case.equal(expected, got);
    Ok(())
}
