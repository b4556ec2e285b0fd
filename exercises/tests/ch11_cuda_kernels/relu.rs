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
    let x = [1.5, -2.0, 0.0, 0.1, -INF, INF];
    let case = case!("relu({x:?})");
    let got: Vec<f64> = map_slices(&case, MapOp::Relu, &[&x]);
    case.close(&[1.5, 0.0, 0.0, 0.1, 0.0, INF], &got, 0.0);

    let case = case!("relu(NaN)").advice("`fmax` drops a NaN. Every comparison with one is false.");
    let got: Vec<f64> = map_slices(&case, MapOp::Relu, &[&[NAN]]);
    case.close(&[NAN], &got, 0.0);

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
    let on_nan = "Every comparison with a NaN is false.";
    let on_blocked = "Choose between 0 and the gradient: multiplying by 0 turns inf into NaN.";
    for (grad, x, threshold, expected, advice) in [
        (2.0, 1.0, 0.0, 2.0, ""),
        (3.0, -1.0, 0.0, 0.0, ""),
        (4.0, 0.0, 0.0, 0.0, ""),
        (5.0, 0.25, 0.0, 5.0, ""),
        (5.0, 0.25, 0.25, 0.0, ""),
        (2.0, 1.0, 0.25, 2.0, ""),
        (6.0, NAN, 0.0, 6.0, on_nan),
        (INF, -1.0, 0.0, 0.0, on_blocked),
        (NAN, -1.0, 0.0, 0.0, on_blocked),
    ] {
        let case = case!("relu_backward({grad:?}, {x:?}, {threshold:?})").advice(advice);
        let op = MapOp::ThresholdBackward(f64::into(threshold));
        let got = map_slices::<f32, f32>(&case, op, &[&[x as f32], &[grad as f32]]);
        case.close(&[expected], &got, 0.0);
    }
}
