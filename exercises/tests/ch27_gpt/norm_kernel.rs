use exercises::{case, random_f32};
use minitorch::{DType, Result};
use minitorch_kernels::cuda::RowKernel::LayerNorm;

use crate::arrays::upload;
use crate::fused::{check_layer, run_rows};
use crate::random;
use crate::support::ready;

#[test]
fn a_row_gets_mean_0_and_variance_1() {
    if !ready() {
        return;
    }
    for (len, shift, eps, advice) in [
        (
            4,
            0.0,
            0.0,
            "Divide the squares' sum by `len`, with no correction.",
        ),
        (4, 0.0, 0.5, "`eps` goes under the root."),
        (
            301,
            0.0,
            0.0,
            "Each thread needs the whole row's figures: `over_columns` gives them.",
        ),
        (37, 1000.0, 0.0, "Subtract the mean before you square."),
    ] {
        let case = case!("{len} numbers near {shift}, with eps {eps}").advice(advice);
        let x: Vec<_> = random_f32(1, len).iter().map(|x| x + shift).collect();
        let inputs = [&x, &vec![1.0; len], &vec![0.0; len]].map(|it| (upload(it), DType::F32));
        let [got, ..] = run_rows(&case, LayerNorm(eps), [1, len], &inputs, [len, 1, 1]);

        let average = |values: &[f64]| values.iter().sum::<f64>() / len as f64;
        let x: Vec<_> = x.into_iter().map(f64::from).collect();
        let centred: Vec<_> = x.iter().map(|it| it - average(&x)).collect();
        let variance = average(&centred.iter().map(|it| it * it).collect::<Vec<_>>());
        let deviation = (variance + f64::from(eps)).sqrt();
        case.close(
            &centred.iter().map(|it| it / deviation).collect::<Vec<_>>(),
            &got,
            1e-3,
        );
    }
}

#[test]
fn layer_norm_stays_accurate_beside_a_large_mean() -> Result<()> {
    if !ready() {
        return Ok(());
    }
    for sizes in [&[5][..], &[2, 3, 37], &[2, 301]] {
        let len = sizes[sizes.len() - 1];
        let inputs = [
            random(1, sizes).add(50)?,
            random(2, &[len]),
            random(3, &[len]),
        ];
        check_layer(module_path!(), &inputs, &|x| {
            x[0].layer_norm([len], Some(&x[1]), Some(&x[2]))
        })?;
    }
    let inputs = [random(1, &[3, 2, 5]), random(2, &[2, 5])];
    check_layer(module_path!(), &inputs, &|x| {
        x[0].layer_norm([2, 5], Some(&x[1]), None)
    })?;
    Ok(())
}
