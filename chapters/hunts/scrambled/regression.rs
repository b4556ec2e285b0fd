//! # Weights arrive on the GPU in the wrong order
//!
//! My file stores a layer's weights transposed, so I load them by copying into the transpose of the layer's
//! matrix. On the CPU the model works. On the GPU it has all the right numbers, but in the wrong places.
//!
//! ```text
//! let stored = Tensor::from_slice(&[1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0], &[3, 2])?;
//! let weights = Tensor::zeros_with([2, 3], DType::F32, Device::Cuda(0))?;
//! weights.t()?.copy_(&stored)?;
//! println!("{}", weights.to_device(Device::Cpu)?);
//! ```
//!
//! **I get** `[[1, 2, 3], [4, 5, 6]]`.
//!
//! **I expect** `[[1, 3, 5], [2, 4, 6]]`, as on the CPU.
//!
//! A test that uses CUDA begins with `if !crate::support::ready() { return Ok(()); }`, which starts the
//! simulator if there is no GPU.

/// Your regression test. It must fail while the bug is in the library, and pass once it is fixed.
#[test]
fn reproduces_the_report() -> minitorch::Result<()> {
    // exercise: cuda-gemm/hunt-scrambled
    use minitorch::{DType, Device, Tensor};

    if !crate::support::ready() {
        return Ok(());
    }
    let stored = Tensor::from_slice(&[1_i32, 2, 3, 4, 5, 6], &[3, 2])?;
    let weights = Tensor::zeros_with([2, 3], DType::I32, Device::Cuda(0))?;
    weights.t()?.copy_(&stored)?;
    let arrived = weights.to_device(Device::Cpu)?.to_vec::<i32>()?;
    assert_eq!(arrived, [1, 3, 5, 2, 4, 6]);
    Ok(())
    // end exercise
}
