use exercises::case;
use minitorch_kernels::work::MapOp;

use crate::elementwise::map_slices;
use crate::support::ready;

const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;

#[test]
fn forward_clears_negatives_and_keeps_nan() {
    if !ready() {
        return;
    }
    let x = [1.5, -2.0, 0.0, 0.1, -INF, INF, NAN];
    let case =
        case!("relu({x:?})").advice("`fmax` drops a NaN. Every comparison with one is false.");
    let got: Vec<f64> = map_slices(&case, MapOp::Relu, &[&x]);
    case.close(&[1.5, 0.0, 0.0, 0.1, 0.0, INF, NAN], &got, 0.0);

    let x = [-3, 0, i64::MAX - 1];
    let case = case!("relu({x:?}) in int64").advice("Stay in `T`: a float cannot hold these.");
    case.equal(
        vec![0, 0, i64::MAX - 1],
        map_slices(&case, MapOp::Relu, &[&x]),
    );
}

#[test]
fn backward_passes_the_gradient_above_the_threshold() {
    if !ready() {
        return;
    }
    let grad = [2.0, 3.0, 4.0, 5.0, 6.0, INF, NAN].map(|grad| grad as f32);
    let x = [1.0, -1.0, 0.0, 0.25, f32::NAN, -1.0, -1.0];
    for (threshold, expected) in [
        (0.0, [2.0, 0.0, 0.0, 5.0, 6.0, 0.0, 0.0]),
        (0.25, [2.0, 0.0, 0.0, 0.0, 6.0, 0.0, 0.0]),
    ] {
        let case = case!("relu_backward({grad:?}, {x:?}, {threshold})")
            .advice("Choose between 0 and the gradient: multiplying by 0 turns inf into NaN.");
        let op = MapOp::ThresholdBackward(threshold.into());
        case.close(
            &expected,
            &map_slices::<f32, f32>(&case, op, &[&x, &grad]),
            0.0,
        );
    }
}
