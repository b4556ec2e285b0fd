use super::*;

use DType::*;

#[test]
fn the_lower_tier_counts_only_with_a_higher_category() {
    // Each is the dtype of a vector times a 0-d tensor in PyTorch.
    for (higher, lower, expected) in [
        (U8, I64, U8),
        (F16, F64, F16),
        (F32, I64, F32),
        (I8, Bool, I8),
        (C64, C128, C64),
        (C64, F64, C64),
        (Bool, U8, U8),
        (I64, F16, F16),
        (I32, C128, C128),
    ] {
        case!("{higher} in the higher tier and {lower} in the lower")
            .equal(expected, overrule(higher, lower));
    }
}

#[test]
fn a_complex_lower_tier_leaves_the_precision_to_the_floats() {
    for (higher, lower, expected) in [(F32, C128, C64), (F64, C64, C128), (BF16, C128, C64)] {
        case!("{higher} in the higher tier and {lower} in the lower")
            .advice("The result is complex, and only the higher tier decides how wide.")
            .equal(expected, overrule(higher, lower));
    }
}
