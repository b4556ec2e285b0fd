//! The course's tests of your fix. They tell more than the report does, so read them last.

use exercises::case;
use minitorch::{DType, Device, Result, Tensor};

const GPU: Device = Device::Cuda(0);

#[test]
fn a_copy_between_devices_keeps_each_element_at_its_index() -> Result<()> {
    if !crate::support::ready() {
        return Ok(());
    }
    let values: Vec<i32> = (0..30).map(|it| it * it - 40).collect();
    for (from, to) in [(Device::Cpu, GPU), (GPU, Device::Cpu)] {
        for order in [[0, 1, 2], [0, 2, 1], [2, 0, 1]] {
            let destination = Tensor::zeros_with([2, 3, 5], DType::I32, to)?.permute(order)?;
            let source = Tensor::from_slice(&values, destination.sizes())?.to_device(from)?;
            destination.copy_(&source)?;

            let arrived = destination.contiguous()?.to_device(Device::Cpu)?;
            let case =
                case!("a copy from {from} into a tensor on {to} that is permuted by {order:?}");
            case.equal(&values, &arrived.to_vec::<i32>()?);
        }
    }
    Ok(())
}
