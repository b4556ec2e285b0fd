//! Holding `checked` against PyTorch's answer for each scalar and dtype.

use exercises::{Case, Recorded, recorded};
use minitorch::dtype::{Category, Complex64, category, checked};
use minitorch::{DType, Scalar};

use crate::dtypes::dtype_named;

/// Tries the recorded pairs that `is_wanted` picks.
pub fn check(module: &'static str, is_wanted: fn(Scalar, DType) -> bool) {
    let recording = recorded!("ch19");
    let dtypes: Vec<DType> = recording
        .at("dtypes")
        .items()
        .iter()
        .map(dtype_named)
        .collect();
    for row in recording.at("conversions").items() {
        let value = scalar(&row);
        for (&dtype, stored) in dtypes.iter().zip(row.at("stored").items()) {
            if !is_wanted(value, dtype) {
                continue;
            }
            let case =
                Case::new(module, format!("{value} as {dtype}")).advice(advice(value, dtype));
            match stored.or_error() {
                Some(stored) => {
                    case.close(
                        &[stored.number()],
                        &[case.ok(checked(value, dtype)).to::<f64>()],
                        0.0,
                    );
                }
                None => drop(case.refused(checked(value, dtype), &["overflow", dtype.name()])),
            }
        }
    }
}

fn scalar(row: &Recorded) -> Scalar {
    let (re, im) = (row.at("parts").at(0), row.at("parts").at(1));
    match row.at("kind").text() {
        "bool" => Scalar::Bool(re.number() != 0.0),
        "int" => Scalar::Int(re.text().parse().unwrap()),
        "float" => Scalar::Float(re.number()),
        _ => Scalar::Complex(Complex64::new(re.number(), im.number())),
    }
}

fn advice(value: Scalar, dtype: DType) -> &'static str {
    match (category(dtype), value) {
        (Category::Bool, _) => "Everything has a truth value.",
        (Category::Complex, _) => "Each part must fit on its own.",
        (_, Scalar::Complex(_)) => "A real dtype takes a complex number whose imaginary part is 0.",
        (_, Scalar::Float(x)) if !x.is_finite() => {
            "Floats have NaN and infinities, and integers do not. No comparison with a NaN holds."
        }
        (Category::Float, _) => "Compare the size with `finfo`'s limit, before any rounding.",
        _ if dtype == DType::U8 => "A negative `Int` may wrap, down to -255. A `Float` may not.",
        _ => "The limits themselves fit. A float is compared with its fraction still on.",
    }
}
