//! A test written before its operator. The course runs it against a right `hypot` and wrong ones.

use minitorch::{Result, Tensor};

/// Checks that `hypot` does as `torch.hypot` does. If not, it panics or returns an error.
///
/// Each wrong version is right for two ordinary `float32` vectors. It goes wrong for some dtypes,
/// shapes, layouts or values, or accepts what PyTorch refuses.
pub fn check_hypot(hypot: &dyn Fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    // exercise: new-op/test-first
    let vector = |values: &[f32]| Tensor::from_slice(values, &[values.len()]);
    let of = |x, y| hypot(&vector(&[x])?, &vector(&[y])?)?.item::<f32>();
    assert_eq!(of(3.0, -4.0)?, 5.0);
    assert_eq!(of(0.0, 0.0)?, 0.0);
    assert!(
        (of(3e20, 4e20)? / 5e20 - 1.0).abs() < 1e-6,
        "the squares overflow"
    );
    assert_eq!(of(f32::NAN, f32::NEG_INFINITY)?, f32::INFINITY);

    let sides = vector(&[5.0, 9.0, 16.0, 35.0])?.view([2, 2])?.t()?;
    let result = hypot(&sides, &vector(&[12.0])?)?;
    assert_eq!(
        result.to_vec::<f32>()?,
        [13.0, 20.0, 15.0, 37.0],
        "transposed, and broadcast"
    );
    assert_eq!(hypot(&vector(&[])?, &vector(&[])?)?.sizes(), [0]);

    let double = Tensor::from_slice(&[4.0_f64], &[1])?;
    assert_eq!(hypot(&vector(&[3.0])?, &double)?.dtype(), double.dtype());
    let integer = Tensor::from_slice(&[4_i64], &[1])?;
    assert!(hypot(&integer, &integer).is_err());
    Ok(())
    // end exercise
}
