//! # Two runs from one snapshot end differently
//!
//! I want to compare settings fairly, so I take a snapshot after a warm-up and start every run from it.
//! To check my method, I made two runs with the same settings. They end with different weights. Nothing in
//! my program is random. If I save the snapshot to a file and read it for each run, the runs agree.
//!
//! ```text
//! let one_step = |snapshot: Option<&BTreeMap<String, Tensor>>| -> Result<_> {
//!     let w = Tensor::from_slice(&[1.0_f32], &[1])?.requires_grad_(true)?;
//!     let mut optimizer = Optimizer::new(vec![w.clone()], 0.25, Sgd::default().momentum(0.5))?;
//!     if let Some(snapshot) = snapshot {
//!         optimizer.load_state_dict(snapshot)?;
//!     }
//!     w.mul(&w)?.sum()?.backward()?;
//!     optimizer.step()?;
//!     Ok((w.item::<f32>()?, optimizer.state_dict()?))
//! };
//! let (_, snapshot) = one_step(None)?;
//! println!("{} {}", one_step(Some(&snapshot))?.0, one_step(Some(&snapshot))?.0);
//! ```
//!
//! **I get** 0.25 and 0.125.
//!
//! **I expect** 0.25 twice.

/// Your regression test. It must fail while the bug is in the library, and pass once it is fixed.
#[test]
fn reproduces_the_report() -> minitorch::Result<()> {
    // exercise: nn/hunt-restart
    use minitorch::Tensor;
    use minitorch::optim::{Optimizer, Sgd};

    let w = Tensor::from_slice(&[1.0_f32], &[1])?.requires_grad_(true)?;
    let mut optimizer = Optimizer::new(vec![w.clone()], 0.25, Sgd::default().momentum(0.5))?;
    w.mul(&w)?.sum()?.backward()?;
    optimizer.step()?;

    let snapshot = optimizer.state_dict()?;
    optimizer.load_state_dict(&snapshot)?;
    optimizer.step()?;
    assert_eq!(snapshot["0.momentum_buffer"].item::<f32>()?, 2.0);
    Ok(())
    // end exercise
}
