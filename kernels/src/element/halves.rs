//! Between `f32` and the two 16-bit floats, bit by bit.
//!
//! The `half` crate supplies the types. These conversions are plain arithmetic, which the compiler
//! can vectorise in a loop over elements.

use super::{bf16, f16};

/// Returns the `bf16` nearest to `x`, and of two equally near the one whose last bit is 0.
///
/// A number that rounds beyond the largest finite one becomes an infinity. A NaN stays a NaN, with
/// any sign and fraction. Work on the bits: do not call `bf16::from_f32`.
#[inline]
pub(super) fn to_bfloat16(x: f32) -> bf16 {
    // exercise: floats/round-bf16
    if x.is_nan() {
        return bf16::NAN;
    }
    // Just under half a unit carries if more than half is dropped. The last kept bit decides a tie.
    let bits = x.to_bits();
    bf16::from_bits(((bits + 0x7fff + (bits >> 16 & 1)) >> 16) as u16)
    // end exercise
}

/// Returns `x` exactly, be it a zero of either sign, subnormal, normal or infinite.
///
/// A NaN stays a NaN, with any sign and fraction. Work on the bits: do not call `f16::to_f32`.
#[inline]
pub(super) fn from_float16(x: f16) -> f32 {
    // exercise: floats/widen
    let bits = u32::from(x.to_bits());
    let sign = bits & 0x8000;
    let size = bits & 0x7fff;
    let wide = match size >> 10 {
        0 => (size as f32 / (1 << 24) as f32).to_bits(),
        31 => size << 13 | f32::INFINITY.to_bits(),
        _ => (size << 13) + ((127 - 15) << 23),
    };
    f32::from_bits(sign << 16 | wide)
    // end exercise
}

/// Returns the `f16` nearest to `x`, and of two equally near the one whose last bit is 0.
///
/// The result may be subnormal, and keeps the sign of `x` even if it is 0. A number that rounds
/// beyond the largest finite one becomes an infinity. A NaN stays a NaN, with any sign and
/// fraction. Work on the bits: do not call `f16::from_f32`.
#[inline]
pub(super) fn to_float16(x: f32) -> f16 {
    // exercise: floats/round-f16
    const SMALLEST_NORMAL: f32 = 1.0 / (1 << 14) as f32;
    let sign = x.to_bits() >> 16 & 0x8000;
    let size = x.abs();
    let narrow = if size.is_nan() {
        0x7e00
    } else if size < SMALLEST_NORMAL {
        // Floats just above 0.5 are 2^-24 apart, as these subnormals are, so the addition rounds.
        (size + 0.5).to_bits() - 0.5_f32.to_bits()
    } else {
        let bits = size.to_bits() - ((127 - 15) << 23);
        ((bits + 0xfff + (bits >> 13 & 1)) >> 13).min(0x7c00)
    };
    f16::from_bits((sign | narrow) as u16)
    // end exercise
}
