use exercises::case;
use minitorch::gpt::Projection;

use crate::numbers;
use crate::reference::deviation;

#[test]
fn has_a_random_weight_and_a_bias_of_zeros() {
    for expected in [0.02, 0.5] {
        let case = case!("a projection from 70 to 90, with a deviation of {expected}");
        let Projection { weight, bias, .. } = case.ok(Projection::new(70, 90, expected));
        case.equal((&[70, 90][..], &[90][..]), (weight.sizes(), bias.sizes()));
        case.equal(weight.dtype(), bias.dtype());
        case.close(&[0.0; 90], &numbers(&bias), 0.0);
        let got = deviation(&weight);
        let is_close = (got / expected - 1.0).abs() < 0.08;
        case.require(is_close, format!("a deviation near {expected}"), got);
        case!("whether the weight and the bias require grad")
            .equal((true, true), (weight.requires_grad(), bias.requires_grad()));
    }
}
