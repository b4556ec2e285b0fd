use super::*;

#[test]
fn keeps_and_scales_the_elements_with_low_draws() -> Result<()> {
    let _turn = seeded(5);
    let values = random_f64(1, 3 * 11);
    for p in [0.25, 0.6] {
        minitorch::manual_seed(5);
        let draws = numbers(&Tensor::rand_with([3, 11], DType::F64, Device::Cpu)?);
        let kept = |factor: f64| -> Vec<f64> {
            let factors = draws
                .iter()
                .map(|&draw| if draw < 1.0 - p { factor } else { 0.0 });
            factors.collect()
        };
        let times_x = |factors: Vec<f64>| -> Vec<f64> {
            factors.iter().zip(&values).map(|(a, b)| a * b).collect()
        };

        minitorch::manual_seed(5);
        let x = leaf(&values, &[3, 11])?;
        let case = case!("a float64 tensor [3, 11] and p = {p}, after manual_seed(5)");
        let y = case.ok(x.dropout(p, true));
        let got = numbers(&y);
        let mistakes = [
            (times_x(kept(1.0)), "The kept elements are not scaled."),
            (
                times_x(kept(1.0 / p)),
                "`p` is the probability of dropping, not of keeping.",
            ),
        ];
        let case = case.advice(diagnose(&got, &mistakes));
        case.close(&times_x(kept(1.0 / (1.0 - p))), &got, 1e-12);
        case.ok(y.sum()?.backward());
        case!("the gradient of the sum, for p = {p}").close(
            &kept(1.0 / (1.0 - p)),
            &grad(&x),
            1e-12,
        );
    }
    Ok(())
}

#[test]
fn works_on_the_input_s_device() -> Result<()> {
    let _turn = seeded(0);
    let x = Tensor::empty_with([2, 3], None, Device::Meta, None)?;
    case!("an input on Meta")
        .advice("A tensor that you make must be on `x.device()`.")
        .ok(x.dropout(0.5, true));
    Ok(())
}
