//! Choosing one notation and width for all the numbers of a printed tensor, as PyTorch does.

use crate::Scalar;

#[derive(Clone, Copy)]
enum Notation {
    /// `3.`
    Whole,
    /// `3.1416`
    Fixed,
    /// `3.1416e+08`
    Scientific,
}

/// How the real numbers of one tensor are written.
pub(super) struct NumberFormat {
    notation: Notation,
    pub(super) width: usize,
}

impl NumberFormat {
    /// Chooses the format that suits all of `values`.
    pub(super) fn new(values: &[Scalar]) -> Self {
        // Zeros, infinities and NaNs have no say in the notation or the width.
        let has_say =
            |value: &&Scalar| !matches!(value, Scalar::Float(x) if *x == 0.0 || !x.is_finite());
        let sizes = || {
            values
                .iter()
                .filter(has_say)
                .map(|value| value.to::<f64>().abs())
        };
        let least = sizes().fold(f64::INFINITY, f64::min);
        let most = sizes().fold(0.0, f64::max);
        let notation = if most / least > 1000.0 || most > 1e8 || least < 1e-4 {
            Notation::Scientific
        } else if sizes().all(|size| size.fract() == 0.0) {
            Notation::Whole
        } else {
            Notation::Fixed
        };
        let unpadded = Self { notation, width: 1 };
        let widths = values
            .iter()
            .filter(has_say)
            .map(|&value| unpadded.write(value).len());
        Self {
            notation,
            width: widths.max().unwrap_or(1),
        }
    }

    /// Writes one number, padded on the left.
    pub(super) fn write(&self, value: Scalar) -> String {
        let text = match (value, self.notation) {
            (Scalar::Float(x), _) if !x.is_finite() => x.to_string().to_lowercase(),
            (Scalar::Float(x), Notation::Whole) => format!("{x:.0}."),
            (Scalar::Float(x), Notation::Fixed) => format!("{x:.4}"),
            (Scalar::Float(x), Notation::Scientific) => scientific(x),
            _ => value.to_string(),
        };
        format!("{text:>0$}", self.width)
    }
}

/// Python writes an exponent with a sign and two digits, and Rust with neither.
fn scientific(x: f64) -> String {
    let text = format!("{x:.4e}");
    let (mantissa, exponent) = text
        .split_once('e')
        .expect("`e` formatting writes an exponent");
    format!(
        "{mantissa}e{:+03}",
        exponent.parse::<i32>().expect("an exponent is an integer")
    )
}
