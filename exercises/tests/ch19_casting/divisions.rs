//! The three kinds of division, on either device.

use exercises::{Case, random_f64, recorded};
use minitorch::dtype::Complex64;
use minitorch::{DType, Device, Scalar};

use crate::dtypes::dtype_named;
use crate::numbers::{numbers, vector};

pub fn integers(module: &'static str, device: Device) {
    let small = [7, -7, 2, -2, 6, -6, 1, -1, 0];
    let large = [(1 << 53) + 1, i64::MAX, i64::MIN + 1, i64::MIN];
    for values in [&small[..], &[&small[..], &large].concat()] {
        let pairs = values
            .iter()
            .flat_map(|&a| values.iter().map(move |&b| (a, b)));
        let (a, b): (Vec<i64>, Vec<i64>) = pairs.filter(|&(_, b)| b != 0).unzip();
        let case = Case::new(module, format!("every pair of {values:?} on {device}"))
            .advice("`i64::MIN / -1` overflows, and so may a product of the two operands.");
        let (x, y) = (
            vector(&a, DType::I64, device),
            vector(&b, DType::I64, device),
        );
        let results = [x.floor_divide(&y), x.remainder(&y)];
        let [quotients, rests] = results.map(|result| case.ok(result).to_vec::<i64>().unwrap());
        for i in 0..a.len() {
            // With a positive divisor, and room to spare, Euclid's division is the floor.
            let (wide_a, wide_b) = (i128::from(a[i]), i128::from(b[i]));
            let quotient = (wide_a * wide_b.signum()).div_euclid(wide_b.abs());
            let expected = (quotient as i64, (wide_a - quotient * wide_b) as i64);
            Case::new(module, format!("divmod({}, {}) on {device}", a[i], b[i]))
                .advice("Truncation is one too high just when it is inexact and the signs differ.")
                .equal(expected, (quotients[i], rests[i]));
        }
    }
}

pub fn floats(module: &'static str, device: Device) {
    let recording = recorded!("ch19");
    let divisors = recording.at("divisors").numbers();
    for row in recording.at("divisions").items() {
        let (dtype, a) = (dtype_named(&row.at("dtype")), row.at("a").number());
        let x = vector(&vec![a; divisors.len()], dtype, device);
        let y = vector(&divisors, dtype, device);
        let (quotients, rests) = (numbers(x.floor_divide(&y)), numbers(x.remainder(&y)));
        for (i, b) in divisors.iter().enumerate() {
            let (quotient, rest) = (row.at("floor_divide").at(i), row.at("remainder").at(i));
            let advice = if a.is_finite() && b.is_normal() && quotient.number() != 0.0 {
                "`a / b` is rounded, and `a % b` is exact. Is the quotient a whole number?"
            } else {
                "The contract says what zeros, infinities and NaN give."
            };
            let case = |sign| {
                Case::new(module, format!("{a:?} {sign} {b:?} in {dtype} on {device}"))
                    .advice(advice)
            };
            // As text, the two zeros differ and all NaNs are alike.
            let text = |number: f64| format!("{number:?}");
            let (expected, got) = (text(quotient.number()), text(quotients[i]));
            case("//").require(expected == got, &expected, &got);
            case("%").close(&[rest.number()], &[rests[i]], 0.0);
        }
    }
}

pub fn complex(module: &'static str, device: Device) {
    let z = Complex64::new;
    let random = random_f64(3, 24);
    let mut pairs = vec![(z(1.0, 2.0), z(4.0, 3.0)), (z(1.0, 2.0), z(3.0, -4.0))];
    pairs.extend(
        [z(-2.0, 0.0), z(0.0, -2.0), z(-1.0, 1e-25), z(1e-25, -1.0)].map(|b| (z(3.0, 1.0), b)),
    );
    pairs.extend(random.chunks(4).map(|x| (z(x[0], x[1]), z(x[2], x[3]))));

    for (dtype, huge, tolerance) in [(DType::C64, 1e30, 2e-6), (DType::C128, 1e200, 1e-14)] {
        let divide = |pairs: &[(Complex64, Complex64)]| -> Vec<Complex64> {
            let (a, b): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
            let quotients = vector(&a, dtype, device)
                .div(vector(&b, dtype, device))
                .unwrap();
            quotients
                .to_scalars()
                .unwrap()
                .into_iter()
                .map(Scalar::to)
                .collect()
        };
        let check =
            |(a, b): (Complex64, Complex64), expected: Complex64, got: Complex64, advice| {
                Case::new(module, format!("({a:e}) / ({b:e}) in {dtype} on {device}"))
                    .advice(advice)
                    .close(&[expected.re, expected.im], &[got.re, got.im], tolerance);
            };
        for scale in [1.0, huge, 1.0 / huge] {
            let scaled: Vec<_> = pairs.iter().map(|(a, b)| (a * scale, b * scale)).collect();
            for (i, got) in divide(&scaled).into_iter().enumerate() {
                let advice =
                    "Cancel the part of the divisor that is larger in size. Square nothing.";
                check(scaled[i], pairs[i].0 / pairs[i].1, got, advice);
            }
        }
        let infinity = f64::INFINITY;
        for (b, expected) in [
            (z(0.0, 0.0), z(infinity, -infinity)),
            (z(-0.0, 0.0), z(infinity, -infinity)),
            (z(infinity, 1.0), z(0.0, 0.0)),
            (z(1.0, -infinity), z(0.0, 0.0)),
        ] {
            let pair = (z(1.0, -2.0), b);
            check(
                pair,
                expected,
                divide(&[pair])[0],
                "The contract covers 0 and infinity.",
            );
        }
    }
}
