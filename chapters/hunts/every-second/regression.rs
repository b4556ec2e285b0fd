//! # Every second sample gives the wrong score
//!
//! To save time I score only every second sample of a batch. The first score is right and the others
//! are not, although they look like reasonable numbers. With the whole batch, all the scores are right.
//!
//! ```text
//! let numbers = [1.0_f32, 2.0, 10.0, 20.0, 100.0, 200.0, 1000.0, 2000.0];
//! let samples = Tensor::from_slice(&numbers, &[4, 1, 2])?;
//! let weights = Tensor::from_slice(&[3.0_f32, 1.0, 3.0, 1.0], &[2, 2, 1])?;
//! let some = samples.slice_with(0, 0, 4, 2)?;
//! println!("{}", some.matmul(&weights)?);
//! ```
//!
//! **I get** the scores 5 and 50.
//!
//! **I expect** 5 and 500.

/// Your regression test. It must fail while the bug is in the library, and pass once it is fixed.
#[test]
fn reproduces_the_report() -> minitorch::Result<()> {
    // exercise: cpu-gemm/hunt-every-second
    use minitorch::Tensor;

    let numbers = [1.0_f32, 2.0, 10.0, 20.0, 100.0, 200.0];
    let some = Tensor::from_slice(&numbers, &[3, 1, 2])?.slice_with(0, 0, 3, 2)?;
    let weights = Tensor::from_slice(&[3.0_f32, 1.0, 3.0, 1.0], &[2, 2, 1])?;
    assert_eq!(some.bmm(&weights)?.to_vec::<f32>()?, [5.0, 500.0]);
    Ok(())
    // end exercise
}
