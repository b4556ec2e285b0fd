//! Rounding to `bfloat16`.

use super::*;

#[test]
fn rounds_to_nearest_with_ties_to_even() {
    let ours = |x: f32| Scalar::from(x).to::<bf16>().to_f32();
    for (bits, advice) in BFLOAT16_EDGES {
        let x = f32::from_bits(bits);
        require_same(
            case!("{}", show(x)).advice(advice),
            bf16::from_f32(x).to_f32(),
            ours(x),
        );
    }
    for x in boundaries(16, 1).filter(|&x| !same(bf16::from_f32(x).to_f32(), ours(x))) {
        require_same(case!("{}", show(x)), bf16::from_f32(x).to_f32(), ours(x));
    }
}
