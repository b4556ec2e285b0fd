use minitorch::train::train_epoch;

use super::*;

fn check_training(device: Device, steps: usize) -> Result<()> {
    let _turn = seeded(3);
    let mut network = Sequential::new()
        .then(Linear::new(5, 7)?)
        .then(ReLU)
        .then(Linear::new(7, 3)?);
    network.to_device(device)?;
    let inputs = Tensor::rand([19, 5])?.to_device(device)?;
    let classes = inputs.narrow(1, 0, 3)?.argmax(1)?;
    let mut optimizer = Optimizer::new(network.parameters(), 0.05, Adam::default())?;
    let loader = DataLoader::new(&inputs, &classes, 19)?.device(device);
    let mut losses = Vec::new();
    for _ in 0..steps {
        let epoch = train_epoch(
            &network,
            &mut optimizer,
            Tensor::cross_entropy,
            loader.batches()?,
        )?;
        losses.extend(numbers(&epoch));
    }
    let pytorch = recorded!("ch17").at("training_losses").numbers();
    case!("the losses of a 5-7-3 network on {device}").close(&pytorch[..steps], &losses, 1e-4);
    Ok(())
}

#[test]
fn a_network_learns_as_in_pytorch() -> Result<()> {
    check_training(Device::Cpu, 20)
}

#[test]
fn and_does_the_same_on_a_gpu() -> Result<()> {
    if gpu::ready() {
        check_training(Device::Cuda(0), 4)
    } else {
        Ok(())
    }
}
