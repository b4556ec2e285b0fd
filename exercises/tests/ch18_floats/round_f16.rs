//! Rounding to `float16`.

use super::*;

#[test]
fn rounds_overflows_and_underflows() {
    let ours = |x: f32| Scalar::from(x).to::<f16>().to_f32();
    let step = 1.0 / (1 << 24) as f32;
    for (x, advice) in [
        (
            2049.0,
            "This is a tie between 2048 and 2050. Which ends in a 0 bit?",
        ),
        (
            2051.0,
            "This is a tie between 2050 and 2052. Which ends in a 0 bit?",
        ),
        (
            65519.0,
            "This is above the largest float16, but still nearest to it.",
        ),
        (
            65520.0,
            "This is a tie between 65504 and 65536, and 65536 is out of range.",
        ),
        (
            -1e10,
            "A number that is far too large must not spill into the sign bit.",
        ),
        (f32::INFINITY, "An infinity stays one."),
        (
            f32::NAN,
            "`min` drops a NaN, and every comparison with one says no.",
        ),
        (
            3.0 * step,
            "Below 2^-14 the numbers are multiples of 2^-24.",
        ),
        (2.5 * step, "Subnormal ties go to the even neighbour too."),
        (
            0.75 * step,
            "This is below the smallest subnormal, but nearer to it than to 0.",
        ),
        (
            1023.75 * step,
            "This rounds up to the smallest normal number.",
        ),
        (-1e-10, "A result of 0 keeps its sign."),
    ] {
        require_same(
            case!("{}", show(x)).advice(advice),
            f16::from_f32(x).to_f32(),
            ours(x),
        );
    }
    // Subnormals drop more bits, so their ties lie at other places.
    let ties = (0..2048).map(|halves| halves as f32 * step / 2.0);
    let near_ties = ties.flat_map(|tie| [tie.next_down(), tie, tie.next_up()]);
    let inputs = near_ties.chain(boundaries(13, 7));
    for x in inputs.filter(|&x| !same(f16::from_f32(x).to_f32(), ours(x))) {
        require_same(case!("{}", show(x)), f16::from_f32(x).to_f32(), ours(x));
    }
}
