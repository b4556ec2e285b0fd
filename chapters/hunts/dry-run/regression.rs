//! # A dry run fails when a constant comes first
//!
//! I check my model's sizes with fake tensors before I start it. The model puts one constant row in front
//! of its input, and the dry run stops there. It says that I write to a real tensor, but my program writes
//! to nothing. With the constant row at the end, the dry run works.
//!
//! ```text
//! let constant = Tensor::ones([1, 4])?;
//! let input = Tensor::zeros([7, 4])?.to_fake()?;
//! let joined = Tensor::cat(&[constant, input])?;
//! println!("{:?} {}", joined.sizes(), joined.is_fake());
//! ```
//!
//! **I get** an error: "`self` is a real tensor, and a call with fake ones has no values to write to it."
//!
//! **I expect** `[8, 4] true`. A real tensor may take part in a dry run, wherever it stands.

/// Your regression test. It must fail while the bug is in the library, and pass once it is fixed.
#[test]
fn reproduces_the_report() -> minitorch::Result<()> {
    // exercise: autograd/hunt-dry-run
    use minitorch::Tensor;

    let constant = Tensor::ones([1, 4])?;
    let input = Tensor::zeros([7, 4])?.to_fake()?;
    let joined = Tensor::cat(&[constant, input])?;
    assert_eq!(joined.sizes(), [8, 4]);
    assert!(joined.is_fake());
    Ok(())
    // end exercise
}
