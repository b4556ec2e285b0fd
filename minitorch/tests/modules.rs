//! Modules whose parameters are shared, moved or restored.
#![cfg(feature = "nn")]

use std::error::Error as _;
use std::io;

use minitorch::checkpoint::Checkpoint;
use minitorch::prelude::*;

/// Computes `first * second * x`, where the two are one parameter.
struct Tied {
    first: Tensor,
    second: Option<Tensor>,
}

impl Tied {
    fn new(value: f64) -> Result<Self> {
        let first = Tensor::full([1], value)?.requires_grad_(true)?;
        let second = Some(first.clone());
        Ok(Self { first, second })
    }

    fn is_tied(&self) -> bool {
        self.first.is(self.second.as_ref().unwrap())
    }
}

impl Module for Tied {
    parameters!(first, second);

    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        &self.first * self.second.as_ref().unwrap() * x
    }
}

fn step(model: &Tied, optimizer: &mut Optimizer<Sgd>) -> Result<f32> {
    optimizer.zero_grad();
    model.forward(&Tensor::ones([1])?)?.backward()?;
    optimizer.step()?;
    model.first.item()
}

#[test]
fn a_tied_parameter_is_stepped_once() -> Result<()> {
    let model = Tied::new(3.0)?;
    let mut optimizer = Optimizer::new(model.parameters(), 0.25, Sgd::default())?;
    assert_eq!(step(&model, &mut optimizer)?, 3.0 - 0.25 * 6.0);
    Ok(())
}

#[test]
fn a_tie_outlasts_a_move_and_a_restore_of_fake_parameters() -> Result<()> {
    let mut moved = Tied::new(3.0)?;
    moved.to_device(Device::Meta)?;
    assert!(moved.is_tied() && moved.first.device() == Device::Meta);

    let mut restored = minitorch::fake_mode(|| Tied::new(0.0))?;
    Checkpoint::of(&Tied::new(5.0)?).restore(&mut restored)?;
    assert!(restored.is_tied());
    assert_eq!(restored.first.item::<f32>()?, 5.0);
    Ok(())
}

#[test]
fn an_optimiser_made_before_a_restore_trains_the_restored_model() -> Result<()> {
    let mut model = Tied::new(3.0)?;
    let mut optimizer = Optimizer::new(model.parameters(), 0.25, Sgd::default())?;
    let saved = Tied::new(8.0)?;
    Checkpoint::of(&saved).restore(&mut model)?;
    assert_eq!(step(&model, &mut optimizer)?, 8.0 - 0.25 * 16.0);
    assert_eq!(saved.first.item::<f32>()?, 8.0);
    Ok(())
}

#[test]
fn gradients_whose_squares_overflow_their_dtype_are_clipped() -> Result<()> {
    let halves = |values: [f32; 2]| Tensor::from_slice(&values, &[2])?.to_dtype(DType::F16);
    let parameter = halves([1.0, 2.0])?.requires_grad_(true)?;
    let grad = halves([300.0, -400.0])?;
    parameter.set_grad(&grad)?;
    let norm = minitorch::optim::clip_grad_norm_(&[parameter], 5.0)?;
    assert_eq!(norm.item::<f32>()?, 500.0);
    assert_eq!(grad.to_dtype(DType::F32)?.to_vec::<f32>()?, [3.0, -4.0]);
    Ok(())
}

#[test]
fn a_failure_to_read_or_write_keeps_the_systems_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent/file");
    for error in [
        Checkpoint::load(&path).unwrap_err(),
        Checkpoint::default().save(&path).unwrap_err(),
        minitorch::mnist::read(&path).unwrap_err(),
    ] {
        let source = error.source().and_then(|it| it.downcast_ref::<io::Error>());
        assert_eq!(source.map(io::Error::kind), Some(io::ErrorKind::NotFound));
    }
}
