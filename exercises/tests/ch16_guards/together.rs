//! The guards, as an operator uses them.

use super::*;

#[test]
fn an_operator_runs_on_its_tensor_s_device_and_leaves_the_current_one() -> Result<()> {
    if !support::ready() || !has_two_devices() {
        return Ok(());
    }
    let first = Tensor::arange_with(0.0, 5.0, 1, None, Device::Cuda(0))?;
    let second = first.to_device(Device::Cuda(1))?;
    case!("a sum on cuda:1").equal(10.0, second.sum()?.item()?);
    case!("cuda:0 + cuda:1").refused(first.add(&second), &["add: ", "cuda:0", "cuda:1"]);
    case!("the current device").equal(0, cuda::current_device());
    Ok(())
}
