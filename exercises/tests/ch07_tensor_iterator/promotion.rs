use super::*;

use DType::*;

#[test]
fn gives_the_dtype_to_compute_in_and_that_of_the_result() {
    for (promotion, a, b, expected) in [
        (Promotion::Common, U8, I8, (I16, I16)),
        (Promotion::Common, I64, F16, (F16, F16)),
        (Promotion::ToBool, I32, F64, (F64, Bool)),
        (Promotion::ToFloat, I64, I8, (F32, F32)),
        (Promotion::ToFloat, Bool, Bool, (F32, F32)),
        (Promotion::ToFloat, I64, F16, (F16, F16)),
        (Promotion::ToFloat, F64, F32, (F64, F64)),
        (Promotion::ToFloat, C64, F32, (C64, C64)),
        (Promotion::Fixed(U8), F64, F32, (U8, U8)),
    ] {
        let case = case!(
            "{promotion:?} for vectors of {a} and {b}: the dtype to compute in, and the result's"
        );
        case.equal(
            expected,
            case.ok(promotion.dtypes(&[&meta(&[2], a), &meta(&[2], b)])),
        );
    }
}

#[test]
fn only_a_fixed_dtype_needs_no_inputs() {
    let case = case!("Fixed(I8) with no inputs");
    case.equal((I8, I8), case.ok(Promotion::Fixed(I8).dtypes(&[])));
    for promotion in [Promotion::Common, Promotion::ToFloat, Promotion::ToBool] {
        case!("{promotion:?} with no inputs")
            .refused(promotion.dtypes(&[]), &["at least one input"]);
    }
}
