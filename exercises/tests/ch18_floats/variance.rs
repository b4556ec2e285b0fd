//! A variance of numbers that are far from 0.

use super::*;

const ADVICE: &str = "Two large, nearly equal numbers were subtracted. See \"Cancellation\".";

#[test]
fn does_not_depend_on_the_mean() {
    for (dtype, mean) in [(DType::F32, 0.0), (DType::F32, 1e4), (DType::F64, 1e9)] {
        let values = [mean - 1.0, mean, mean + 1.0];
        let case = case!("the {dtype} variance of {values:?}").advice(ADVICE);
        case.close(&[1.0], &numbers(vector(&values, dtype, Cpu).var()), 1e-6);
    }
}

#[test]
fn centres_each_row_or_column_on_its_own_mean() {
    let values = [1e4, 10002.0, 10004.0, 10001.0, 10007.0, 10013.0];
    let x = vector(&values, DType::F32, Cpu).view([2, 3]).unwrap();
    for (dim, expected) in [(1, &[4.0, 36.0][..]), (0, &[0.5, 12.5, 40.5])] {
        for keepdim in [true, false] {
            let case = case!("dimension {dim} of {values:?} as [2, 3], keepdim {keepdim}")
                .advice("The mean keeps its dimensions in any case, so that it broadcasts.");
            let variance = case.ok(x.var_with([dim], None, keepdim));
            case.equal(1 + usize::from(keepdim), variance.dim());
            case.advice(ADVICE)
                .close(expected, &numbers(Ok(variance)), 1e-5);
        }
    }
}

#[test]
fn is_real_for_complex_numbers() {
    let values = [(1.0, 2.0), (-1.0, -2.0)].map(|(re, im)| Complex64::new(1e4 + re, im - 1e4));
    let case = case!("the complex64 variance of {} and {}", values[0], values[1])
        .advice("A deviation counts with its `squared_magnitude`, which is not its square.");
    let variance = case.ok(vector(&values, DType::C64, Cpu).var());
    case.equal(DType::F32, variance.dtype());
    case.close(&[10.0], &numbers(Ok(variance)), 1e-6);
}
