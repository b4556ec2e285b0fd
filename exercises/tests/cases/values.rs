//! Faults at the edges of the numbers: overflow, NaN, ties and negative quotients.

use minitorch::dtype::iinfo;

use super::*;

/// <https://github.com/tracel-ai/burn/issues/4770>
#[test]
fn only_the_result_has_to_fit_in_half_precision() -> Result<()> {
    for place in places(&[DType::F16]) {
        let x = place.vector(&[2000; 100]);
        place.expect("mean", x.mean(), &[2000]);
        place.expect("sum", x.sum(), &[INF]);
        place.expect(
            "mean of columns",
            x.view([50, 2])?.mean_dims([0]),
            &[2000, 2000],
        );
        let window = x.view([1, 10, 10])?;
        place.expect("avg_pool2d", window.avg_pool2d([10]), &[2000]);
        let there_and_back = place.vector(&[60000, 60000, -60000, -59968]);
        place.expect("a sum that comes back", there_and_back.sum(), &[32]);
        let ones = place.vector(&[1; 4]);
        place.expect(
            "a dot product that comes back",
            there_and_back.matmul(&ones),
            &[32],
        );
        place.expect("std", place.vector(&[-1000, 0, 1000]).std(), &[1000]);
    }
    // One at a time, float16 would stop counting at 2048 and bfloat16 at 256.
    for place in places(&[DType::F16, DType::BF16]) {
        let ones = place.vector(&[1; 2560]);
        place.expect("a long sum", ones.sum(), &[2560]);
        place.expect("a long cumsum", ones.cumsum(0)?.select(0, -1), &[2560]);
    }
    Ok(())
}

/// <https://github.com/tinygrad/tinygrad/issues/17087>
#[test]
fn a_float_that_is_too_large_becomes_infinite() {
    for place in places(&[DType::F32, DType::F64, DType::I64, DType::C64]) {
        let x = place.vector(&[65519, 65520, -70000]);
        place.expect("to float16", x.to_dtype(DType::F16), &[65504.0, INF, -INF]);
    }
    for place in places(&[DType::F64]) {
        place.expect(
            "to bfloat16",
            place.vector(&[3.4e38]).to_dtype(DType::BF16),
            &[INF],
        );
        place.expect(
            "to float32",
            place.vector(&[-1e39]).to_dtype(DType::F32),
            &[-INF],
        );
    }
    for place in places(&[DType::F16]) {
        let sum = place.vector(&[65504, 65504]).add(place.vector(&[15, 16]));
        place.expect("a sum", sum, &[65504.0, INF]);
    }
}

/// <https://github.com/tracel-ai/burn/issues/5609>
#[test]
fn a_bound_does_not_replace_nan() {
    for place in places(FLOATS) {
        // Enough for whole vectors, and a tail.
        let x = place.vector(&[-2.0, NAN, 3.0].repeat(23));
        for (name, result, expected) in [
            ("relu", x.relu(), [0.0, NAN, 3.0]),
            ("clamp from below", x.clamp_with(1, None), [1.0, NAN, 3.0]),
            ("clamp from above", x.clamp_with(None, 1), [-2.0, NAN, 1.0]),
            ("clamp", x.clamp_with(0, 1), [0.0, NAN, 1.0]),
            ("relu_", x.relu_(), [0.0, NAN, 3.0]),
        ] {
            place.expect(name, result, &expected.repeat(23));
        }
    }
}

/// <https://github.com/pytorch/pytorch/issues/32438>
#[test]
fn nan_wins_wherever_it_is() -> Result<()> {
    for place in places(FLOATS) {
        for (len, at) in [(2, 0), (2, 1), (67, 0), (67, 33), (67, 66)] {
            let mut values: Vec<f64> = (0..len).map(|i| f64::from(i % 5)).collect();
            let clean = place.vector(&values);
            values[at as usize] = NAN;
            let x = place.vector(&values);
            for (a, b) in [(&x, &clean), (&clean, &x)] {
                place.expect("maximum", a.maximum(b), &values);
                place.expect("minimum", a.minimum(b), &values);
            }
            for extreme in [
                x.max(),
                x.min(),
                x.amax([0]),
                x.amin([0]),
                Ok(x.max_dim(0)?.0),
            ] {
                place.expect(
                    &format!("an extreme, with NaN at {at} of {len}"),
                    extreme,
                    &[NAN],
                );
            }
            place.expect("argmax", x.argmax(None), &[at]);
            place.expect::<i32>("argmin", x.argmin(None), &[at]);
            place.expect(
                "max_pool2d",
                x.view([1, 1, len])?.max_pool2d([1, len]),
                &[NAN],
            );
        }
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/17914>
#[test]
fn the_first_of_equal_extremes_wins() -> Result<()> {
    for place in places(&[DType::F32, DType::I64, DType::U8, DType::F16, DType::F64]) {
        // The longest crosses vectors, warps and blocks.
        for repeats in [1, 7, 411] {
            let x = place.vector(&[4, 1, 9, 1, 9].repeat(repeats));
            place.expect("argmin", x.argmin(None), &[1]);
            place.expect("argmax", x.argmax(None), &[2]);
            place.expect("min", Ok(x.min_dim(0)?.1), &[1]);
            place.expect("max", Ok(x.max_dim(0)?.1), &[2]);
            place.expect(
                "argmax of equal rows",
                x.view([repeats, 5])?.argmax(0),
                &[0; 5],
            );
        }
        let transposed = place.vector(&[0, 9, 9, 0]).view([2, 2])?.t()?;
        place.expect("argmax of a transpose", transposed.argmax(None), &[1]);
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/25110>
#[test]
fn only_a_wholly_masked_row_has_no_softmax() -> Result<()> {
    for place in places(FLOATS) {
        let x = place.vector(&[-INF, -INF, -INF, 5.0]).view([2, 2])?;
        place.expect("softmax", x.softmax(1), &[NAN, NAN, 0.0, 1.0]);
        place.expect(
            "softmax of columns",
            x.softmax(0)?.t(),
            &[NAN, NAN, 0.0, 1.0],
        );
        place.expect("log_softmax", x.log_softmax(1), &[NAN, NAN, -INF, 0.0]);
        place.expect("logsumexp", x.logsumexp([1]), &[-INF, 5.0]);
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/44858>
#[test]
fn floor_division_rounds_negative_quotients_down() {
    for place in places(&[SIGNED, FLOATS].concat()) {
        let (a, b) = (
            place.vector(&[7, -7, 7, -7, -6]),
            place.vector(&[2, 2, -2, -2, 2]),
        );
        place.expect("floor_divide", a.floor_divide(&b), &[3, -4, -4, 3, -3]);
        place.expect(
            "div, floor",
            a.div_rounded(&b, "floor"),
            &[3, -4, -4, 3, -3],
        );
        place.expect(
            "div, trunc",
            a.div_rounded(&b, "trunc"),
            &[3, -3, -3, 3, -3],
        );
        place.expect("remainder", a.remainder(&b), &[1, 1, -1, -1, 0]);
        place.expect(
            "floor_divide_ by a number",
            a.floor_divide_(-2),
            &[-4, 3, -4, 3, 3],
        );
    }
}

/// <https://github.com/pytorch/pytorch/issues/138425>
#[test]
fn no_integer_division_ends_the_process() -> Result<()> {
    for place in places(SIGNED) {
        let least = iinfo(place.dtype)?.min;
        let (x, minus_one) = (place.vector(&[least]), place.vector(&[-1]));
        for (name, result, expected) in [
            ("floor_divide", x.floor_divide(&minus_one), least),
            ("div, trunc", x.div_rounded(&minus_one, "trunc"), least),
            ("div by a number, trunc", x.div_rounded(-1, "trunc"), least),
            ("remainder", x.remainder(&minus_one), 0),
            ("abs", x.abs(), least),
        ] {
            place
                .case(name)
                .equal(Scalar::Int(expected), result?.get(&[0])?);
        }
        for result in [x.floor_divide(0), x.div_rounded(0, "trunc"), x.remainder(0)] {
            place
                .case("division by 0")
                .refused(result, &["ZeroDivisionError"]);
        }
    }
    Ok(())
}
