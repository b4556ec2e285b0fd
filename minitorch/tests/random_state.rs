//! Random state can be saved and restored on every device, and a checkpoint holds it.

#[allow(dead_code, reason = "it serves other tests too")]
#[path = "../../kernels/tests/support/cuda.rs"]
mod gpu;

use minitorch::checkpoint::Checkpoint;
use minitorch::nn::{Linear, Module};
use minitorch::optim::{Adam, Optimizer};
use minitorch::random::{Generator, fork_rng, rng_state};
use minitorch::{Device, Result, Tensor, cuda, manual_seed};

struct Run {
    layer: Linear,
    optimizer: Optimizer<Adam>,
    device: Device,
}

impl Run {
    fn start(seed: u64, device: Device) -> Result<Self> {
        manual_seed(seed);
        let mut layer = Linear::new(3, 7)?;
        layer.to_device(device)?;
        let optimizer = Optimizer::new(layer.parameters(), 0.1, Adam::default())?;
        Ok(Self {
            layer,
            optimizer,
            device,
        })
    }

    /// An odd number of normal numbers leaves one in the CPU's cache.
    fn step(&mut self) -> Result<f32> {
        let inputs = Tensor::randn([5, 3])?.to_device(self.device)?;
        let outputs = self.layer.forward(&inputs)?.dropout(0.4, true)?;
        let loss = outputs.mul(&outputs)?.sum()?;
        self.optimizer.zero_grad();
        loss.backward()?;
        self.optimizer.step()?;
        loss.item()
    }
}

fn resumes(saved_on: Device, resumed_on: Device) -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.safetensors");
    let mut run = Run::start(1, saved_on)?;
    run.step()?;
    Checkpoint::of(&run.layer)
        .with_optimizer(&run.optimizer)?
        .with_random_state(&[saved_on])?
        .save(&path)?;
    let expected = [run.step()?, run.step()?];

    let mut run = Run::start(2, resumed_on)?;
    let saved = Checkpoint::load(&path)?;
    saved.restore(&mut run.layer)?;
    saved.restore_optimizer(&mut run.optimizer)?;
    assert!(saved.restore_random_state(&[resumed_on])?);
    assert_eq!([run.step()?, run.step()?], expected);
    Ok(())
}

fn forks_and_generators_leave_the_state_alone(device: Device) -> Result<()> {
    let draw = || Tensor::randint_with(0, 999, [5], None, device)?.to_vec::<i64>();
    manual_seed(6);
    let inside = fork_rng(&[device], draw)?;
    let generator = Generator::new(device)?;
    generator.manual_seed(6);
    assert_eq!(generator.serve(draw)?, inside);
    assert_eq!(draw()?, inside);
    assert_eq!(generator.state(), rng_state(device)?);
    Ok(())
}

fn a_missing_or_damaged_state_changes_nothing(device: Device) -> Result<()> {
    let mut saved = Checkpoint::default().with_random_state(&[device])?;
    let damaged = Tensor::from_slice(&[1_u8, 2, 3], &[3])?;
    saved
        .tensors
        .insert(format!("training.random.{device}"), damaged);
    Tensor::rand([3])?;
    let before = rng_state(Device::Cpu)?;
    assert!(saved.restore_random_state(&[device]).is_err());
    assert!(!Checkpoint::default().restore_random_state(&[device])?);
    assert_eq!(rng_state(Device::Cpu)?, before);
    Ok(())
}

// One test, since all of it shares the default generators.
#[test]
fn on_the_cpu_and_on_cuda() -> Result<()> {
    let mut devices = vec![(Device::Cpu, Device::Cpu)];
    if let Some(_turn) = gpu::ready() {
        let last = minitorch::device_count(Device::Cuda(0)) - 1;
        devices.push((Device::Cuda(0), Device::Cuda(last)));
        let named = cuda::on_device(last, || "cuda".parse::<Device>())?;
        assert_eq!(named, Device::Cuda(last));
    }
    for (device, other) in devices {
        resumes(device, other)?;
        forks_and_generators_leave_the_state_alone(device)?;
        a_missing_or_damaged_state_changes_nothing(device)?;
    }
    Ok(())
}
