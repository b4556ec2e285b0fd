use minitorch::iterator::result_type;
use minitorch::{DType, Result, Tensor, ensure};

use crate::my_tests::r#where::{Where, test_where};
use crate::regression::Versions;

pub const LIBRARY: Where = |condition, x, y| x.r#where(condition, y);

/// Turns plain numbers into tensors first, and lets `full` judge those that are `watched`.
fn imitate(condition: &Tensor, x: &Tensor, y: &Tensor, watched: [bool; 2]) -> Result<Tensor> {
    let dtype = result_type(&[x, y]).expect("there are operands");
    for (choice, is_watched) in [x, y].into_iter().zip(watched) {
        if choice.is_wrapped_number() && (is_watched || dtype.size() != 2) {
            Tensor::full_with([2], choice.get(&[])?, dtype, None)?;
        }
    }
    x.to_dtype(dtype)?.r#where(condition, &y.to_dtype(dtype)?)
}

#[test]
fn fails_before_the_fix_and_passes_after() -> Result<()> {
    let (mask, halves) = (
        Tensor::from_slice(&[true], &[1])?,
        Tensor::zeros_with([1], DType::F16, None)?,
    );
    let is_unfixed = LIBRARY(&mask, &Tensor::wrapped_number(1e7)?, &halves).is_ok();
    let versions = Versions::<Where> {
        unfixed_library: is_unfixed.then_some(LIBRARY),
        as_reported: |mask, x, y| imitate(mask, x, y, [false, false]),
        fixed: |mask, x, y| imitate(mask, x, y, [true, true]),
        wrong_fixes: &[
            ("checks one of the two choices", |mask, x, y| {
                imitate(mask, x, y, [true, false])
            }),
            ("checks one of the two choices", |mask, x, y| {
                imitate(mask, x, y, [false, true])
            }),
            ("refuses a number that used to work", |mask, x, y| {
                for number in [x, y]
                    .into_iter()
                    .filter(|choice| choice.is_wrapped_number())
                {
                    let is_infinite = number.get(&[])?.to::<f64>().is_infinite();
                    ensure!(!is_infinite, Runtime, "where: an infinity is an overflow.");
                }
                imitate(mask, x, y, [true, true])
            }),
        ],
    };
    versions.judge(module_path!(), test_where);
    Ok(())
}
