//! The limits of each format.

use super::*;

#[test]
fn gives_the_limits_that_pytorch_does() {
    for row in recorded!("ch18").at("finfo").items() {
        let dtype = dtypes::dtype_named(&row.at("dtype"));
        let info = minitorch::dtype::finfo(dtype).unwrap();
        for (field, got, advice) in [
            (
                "eps",
                info.eps,
                "What is the last fraction bit of 1.0 worth?",
            ),
            (
                "smallest_normal",
                info.smallest_normal,
                "An exponent field of 0 is reserved.",
            ),
            (
                "max",
                info.max,
                "A field of all ones is reserved, and a significand is below 2.",
            ),
            (
                "min",
                info.min,
                "This is the most negative number, not the smallest in size.",
            ),
        ] {
            let advice = if got.is_infinite() {
                "A step overflowed: 2 to the power 1024 is already too large for an `f64`."
            } else {
                advice
            };
            case!("{field} of {dtype}")
                .advice(advice)
                .equal(row.at(field).number(), got);
        }
    }
}
