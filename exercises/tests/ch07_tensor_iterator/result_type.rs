use super::*;

fn operand(pytorch: &Recorded) -> (String, Tensor) {
    let (tier, dtype) = (pytorch.at(0), dtypes::dtype_named(&pytorch.at(1)));
    let tensor = match tier.text() {
        "tensor" => meta(&[2], dtype),
        "0-d" => meta(&[], dtype),
        _ => Tensor::wrapped_number(minitorch::dtype::round_to(1.into(), dtype)).unwrap(),
    };
    (format!("{dtype} {}", tier.text()), tensor)
}

#[test]
fn agrees_with_pytorch() {
    for pytorch in recorded!("ch07").at("result_types").items() {
        let [a, b] = [0, 1].map(|n| operand(&pytorch.at(n)));
        for ((first, a), (second, b)) in [(&a, &b), (&b, &a)] {
            case!("a {first} and a {second}")
                .advice("Which tier is each in? A wrapped number has no dimensions either.")
                .equal(
                    Some(dtypes::dtype_named(&pytorch.at(2))),
                    result_type(&[a, b]),
                );
        }
    }
}

#[test]
fn takes_any_number_of_operands() {
    case!("no tensors").equal(None, result_type(&[]));
    let half = Tensor::wrapped_number(0.5).unwrap();
    case!("an int32 tensor, a 0-d float16 and the number 0.5")
        .advice("Settle the two lower tiers first.")
        .equal(
            Some(DType::F16),
            result_type(&[&meta(&[2], DType::I32), &half, &meta(&[], DType::F16)]),
        );
}

#[test]
fn promotes_all_the_operands_of_a_tier() {
    for sizes in [&[2][..], &[]] {
        let [a, b, c] = [DType::U8, DType::I8, DType::Bool].map(|dtype| meta(sizes, dtype));
        case!("uint8, int8 and bool tensors of sizes {sizes:?}")
            .equal(Some(DType::I16), result_type(&[&a, &b, &c]));
    }
    let [point, vector] = [meta(&[], DType::F64), meta(&[1], DType::F16)];
    case!("a 0-d float64 and a float16 of sizes [1]")
        .advice("The tier depends on the number of dimensions, not of elements.")
        .equal(Some(DType::F16), result_type(&[&point, &vector]));
}
