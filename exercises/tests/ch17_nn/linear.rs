use super::*;

#[test]
fn gives_each_output_its_row_of_weights_and_its_bias() -> Result<()> {
    for (n, inputs, outputs) in [(1, 2, 2), (4, 3, 2)] {
        let (x, w) = (random_f64(1, n * inputs), random_f64(2, outputs * inputs));
        let b = random_f64(3, outputs);
        let (input, weight) = (leaf(&x, &[n, inputs])?, leaf(&w, &[outputs, inputs])?);
        for bias in [None, Some(&leaf(&b, &[outputs])?)] {
            let output = |at: usize| {
                let (row, unit) = (at / outputs, at % outputs);
                let products = (0..inputs).map(|i| x[row * inputs + i] * w[unit * inputs + i]);
                products.sum::<f64>() + bias.map_or(0.0, |_| b[unit])
            };
            let with = if bias.is_some() { "with" } else { "without" };
            let case = case!("x [{n}, {inputs}] and a weight [{outputs}, {inputs}], {with} a bias");
            let y = case.ok(input.linear(&weight, bias));
            case.close(
                &(0..n * outputs).map(output).collect::<Vec<_>>(),
                &numbers(&y),
                1e-12,
            );
        }
    }
    Ok(())
}

#[test]
fn all_three_operands_get_gradients() -> Result<()> {
    let x = leaf(&[1.0, 2.0], &[1, 2])?;
    let weight = leaf(&[3.0, 4.0], &[1, 2])?;
    let bias = leaf(&[10.0], &[1])?;
    let case = case!("the gradients of x [1, 2], the weight [3, 4] and the bias [10]");
    case.ok(case.ok(x.linear(&weight, Some(&bias))).backward());
    case.equal(
        vec![3.0, 4.0, 1.0, 2.0, 1.0],
        [grad(&x), grad(&weight), grad(&bias)].concat(),
    );
    Ok(())
}
