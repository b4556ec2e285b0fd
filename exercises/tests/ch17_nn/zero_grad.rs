use super::*;

#[test]
fn removes_every_gradient_and_writes_to_none() -> Result<()> {
    let parameters = vec![
        with_grad(&[1.0], &[5.0])?,
        leaf(&[2.0], &[1])?,
        with_grad(&[3.0], &[7.0])?,
    ];
    let held = parameters[0].grad().unwrap();
    Optimizer::new(parameters.clone(), 0.1, Sgd::default())?.zero_grad();
    for (position, parameter) in parameters.iter().enumerate() {
        let got = parameter.grad().as_ref().map(numbers);
        let advice = if got == Some(vec![0.0]) {
            "Remove the gradient, do not fill it."
        } else {
            ""
        };
        case!("the gradient of parameter {position} of 3")
            .advice(advice)
            .equal(None, got);
    }
    case!("a gradient that the caller still holds").equal(vec![5.0], numbers(&held));
    Ok(())
}
