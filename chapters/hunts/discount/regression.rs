//! # Every shop gets the first shop's discount
//!
//! I have a table of prices, and one factor for each of my three shops. I take a shop's factor, give it
//! as many dimensions as the table has, and multiply. The result is right for shop 0. The other two shops
//! get the prices of shop 0 as well. There is no error.
//!
//! ```text
//! let prices = Tensor::from_slice(&[10.0_f32, 20.0, 40.0, 80.0], &[2, 2])?;
//! let factors = Tensor::from_slice(&[0.5_f32, 0.25, 0.75], &[3])?;
//! let factor = factors.select(0, 2)?.reshape([1, 1])?;
//! println!("{}", prices.mul(&factor)?);
//! ```
//!
//! **I get** `[[5, 10], [20, 40]]`.
//!
//! **I expect** `[[7.5, 15], [30, 60]]`, which is what PyTorch gives.

/// Your regression test. It must fail while the bug is in the library, and pass once it is fixed.
#[test]
fn reproduces_the_report() -> minitorch::Result<()> {
    // exercise: tensor-iterator/hunt-discount
    use minitorch::Tensor;

    let factors = Tensor::from_slice(&[0.5_f32, 0.25, 0.75], &[3])?;
    let factor = factors.select(0, 2)?.reshape([1, 1])?;
    assert_eq!(factor.to_vec::<f32>()?, [0.75]);
    Ok(())
    // end exercise
}
