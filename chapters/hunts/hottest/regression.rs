//! # The hottest place is in the wrong row
//!
//! My sensors write temperatures with one row for each hour. I turn the table round, so that it has one row
//! for each place, and look for the highest reading. The position that I get holds an ordinary reading.
//! When I type the turned table in by hand, the position is right.
//!
//! ```text
//! let by_hour = Tensor::from_slice(&[11.0_f32, 12.0, 31.0, 14.0, 15.0, 16.0], &[2, 3])?;
//! let by_place = by_hour.t()?;
//! let typed = Tensor::from_slice(&[11.0_f32, 14.0, 12.0, 15.0, 31.0, 16.0], &[3, 2])?;
//! println!("{} {}", by_place.argmax(None)?, typed.argmax(None)?);
//! ```
//!
//! **I get** 2 and 4.
//!
//! **I expect** 4 and 4. Equal tensors must give equal results.

/// Your regression test. It must fail while the bug is in the library, and pass once it is fixed.
#[test]
fn reproduces_the_report() -> minitorch::Result<()> {
    // exercise: cpu-gemm/hunt-hottest
    use minitorch::Tensor;

    let x = Tensor::from_slice(&[11.0_f32, 12.0, 31.0, 14.0, 15.0, 16.0], &[2, 3])?;
    assert_eq!(x.t()?.argmax(None)?.item::<i64>()?, 4);
    Ok(())
    // end exercise
}
