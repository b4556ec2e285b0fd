use super::*;

#[test]
fn each_layer_gets_the_output_of_the_one_before() -> Result<()> {
    let x = Tensor::from_slice(&[1.0, -2.0], &[2])?;
    let case = case!("[1, -2] through no layers");
    case.equal(
        vec![1.0, -2.0],
        numbers(&case.ok(Sequential::new().forward(&x))),
    );

    let first = leaf(&[-3.0], &[1])?;
    let model = chain(&[&first]).then(ReLU).then(Scale::new(5.0)?);
    let case = case!("[1, -2] times -3, through ReLU, and times 5");
    let y = case.ok(model.forward(&x));
    let got = numbers(&y);
    let mistakes = [
        (vec![5.0, -10.0], "Only the first layer gets `input`."),
        (vec![-15.0, 0.0], "The layers ran in reverse order."),
    ];
    case.clone()
        .advice(diagnose(&got, &mistakes))
        .close(&[0.0, 30.0], &got, 0.0);
    case.ok(y.sum()?.backward());
    case!("the gradient of the first layer's factor").equal(vec![-10.0], grad(&first));
    Ok(())
}
