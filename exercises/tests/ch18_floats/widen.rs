//! Reading every `float16`.

use super::*;

#[test]
fn reads_all_65536_patterns() {
    for x in (0..=u16::MAX).map(f16::from_bits) {
        let got = Scalar::from(x).to::<f32>();
        if same(x.to_f32(), got) {
            continue;
        }
        let advice = match x.to_bits() >> 10 & 0x1f {
            0 => "The exponent field is 0: there is no hidden 1, but there is still a sign.",
            31 => "The exponent field is all ones. See \"The two reserved exponents\".",
            _ => "The bias is 15 here and 127 there, and the fraction moves up 13 places.",
        };
        require_same(
            case!("the bits {:#06x}", x.to_bits()).advice(advice),
            x.to_f32(),
            got,
        );
    }
}
