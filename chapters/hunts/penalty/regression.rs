//! # A penalty on one parameter changes another's gradient
//!
//! I keep the graph of my first backward pass, because I need second derivatives later. Then I add a penalty
//! on `a` alone, in a second pass. Afterwards the gradient of `b` has changed too. If I do not ask for
//! `Graph::Create`, everything is right.
//!
//! ```text
//! use minitorch::autograd::Graph;
//!
//! let a = Tensor::from_slice(&[1.0_f32, 2.0], &[2])?.requires_grad_(true)?;
//! let b = Tensor::from_slice(&[10.0_f32, 20.0], &[2])?.requires_grad_(true)?;
//! let total = a.add(&b)?;
//! total.mul(&total)?.sum()?.backward_with(None, Graph::Create)?;
//! a.mul(&a)?.sum()?.backward()?;
//! println!("{}", b.grad().unwrap());
//! ```
//!
//! **I get** `[24, 48]`.
//!
//! **I expect** `[22, 44]`, since the penalty does not depend on `b`.

/// Your regression test. It must fail while the bug is in the library, and pass once it is fixed.
#[test]
fn reproduces_the_report() -> minitorch::Result<()> {
    // exercise: inplace/hunt-penalty
    use minitorch::Tensor;
    use minitorch::autograd::Graph;

    let a = Tensor::from_slice(&[1.0_f32, 2.0], &[2])?.requires_grad_(true)?;
    let b = Tensor::from_slice(&[10.0_f32, 20.0], &[2])?.requires_grad_(true)?;
    let total = a.add(&b)?;
    total
        .mul(&total)?
        .sum()?
        .backward_with(None, Graph::Create)?;
    a.mul(&a)?.sum()?.backward()?;
    assert_eq!(b.grad().unwrap().to_vec::<f32>()?, [22.0, 44.0]);
    Ok(())
    // end exercise
}
