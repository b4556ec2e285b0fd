use minitorch::layout::Layout;
use minitorch::ops::launch::with_operands;
use minitorch::storage::Storage;
use minitorch::{DType, Result, Tensor};
use minitorch_kernels::cuda::DeviceBuffer;

use crate::{gpu, on_gpu};

#[test]
fn a_kernel_cannot_replace_a_tensor_s_memory() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let x = on_gpu(&[1_u8, 2, 3])?;
    with_operands::<DeviceBuffer, _, _, _>([], [&x], |[], [out]| {
        *out.memory = DeviceBuffer::new(0, 1)?;
        Ok(())
    })?;
    assert_eq!(x.to_vec::<u8>()?, [1, 2, 3]);
    with_operands::<DeviceBuffer, _, _, _>([], [&x], |[], [out]| out.memory.write(2, &[9]))?;
    assert_eq!(x.to_vec::<u8>()?, [1, 2, 9]);
    Ok(())
}

#[test]
fn memory_that_is_exported_and_comes_back_overlaps_its_tensor() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let before: Vec<f32> = (0..301).map(|i| (i * 37 % 101) as f32).collect();
    let x = on_gpu(&before)?;
    let address = x.storage().expose()?.expect("a GPU's memory has one");
    // SAFETY: this is the whole of an allocation, which the owner keeps alive.
    let buffer = unsafe { DeviceBuffer::foreign(0, address as u64, 301 * 4, Box::new(x.clone()))? };
    let layout = Layout::contiguous(&[300])?;
    let borrowed = Tensor::from_storage(Storage::from(buffer), layout, DType::F32)?;
    assert!(borrowed.storage().overlaps(x.storage()));

    x.narrow(0, 1, 300)?.add_(&borrowed)?;
    let sums: Vec<f32> = before.windows(2).map(|pair| pair[0] + pair[1]).collect();
    assert_eq!(x.to_vec::<f32>()?[1..], sums);
    Ok(())
}
