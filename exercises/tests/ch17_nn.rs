//! Chapter 17: layers, losses and optimisers.

#[path = "support/cuda.rs"]
mod gpu;

use std::sync::{Mutex, MutexGuard, PoisonError};

use exercises::{case, random_f64, recorded};
use minitorch::nn::{Linear, Module, ReLU, Sequential};
use minitorch::optim::{Adam, Optimizer, Rule, Sgd};
use minitorch::{DType, Device, Result, Tensor};

fn numbers(x: &Tensor) -> Vec<f64> {
    x.to_scalars()
        .unwrap()
        .into_iter()
        .map(|value| value.to())
        .collect()
}

fn leaf(values: &[f64], sizes: &[usize]) -> Result<Tensor> {
    Tensor::from_slice(values, sizes)?.requires_grad_(true)
}

fn grad(x: &Tensor) -> Vec<f64> {
    x.grad().as_ref().map(numbers).unwrap_or_default()
}

/// Seeds the one generator, and keeps other tests away from it until the result is dropped.
fn seeded(seed: u64) -> MutexGuard<'static, ()> {
    static GENERATOR: Mutex<()> = Mutex::new(());
    let turn = GENERATOR.lock().unwrap_or_else(PoisonError::into_inner);
    minitorch::manual_seed(seed);
    turn
}

/// Takes four steps down `sum(slopes * p * p)`, and compares each with PyTorch's recording `name`.
#[track_caller]
fn check_steps(case: impl Fn(usize) -> exercises::Case, name: &str, rule: impl Rule) -> Result<()> {
    let parameter = leaf(&[1.0, -2.0, 0.5], &[3])?;
    let slopes = Tensor::from_slice(&[0.5, 2.0, 1e-4], &[3])?;
    let mut optimizer = Optimizer::new(vec![parameter.clone()], 0.1, rule)?;
    for (pytorch, step) in recorded!("ch17").at(name).items().iter().zip(1..) {
        // Zeroing in place would wipe any state that shares the gradient's elements.
        parameter.grad().map(|grad| grad.fill_(0)).transpose()?;
        slopes.mul(&parameter)?.mul(&parameter)?.sum()?.backward()?;
        let before = grad(&parameter);
        case(step).ok(optimizer.step());
        case(step).close(&pytorch.numbers(), &numbers(&parameter), 1e-6);
        case(step)
            .advice("The step must leave `grad` alone.")
            .equal(before, grad(&parameter));
    }
    Ok(())
}

mod linear {
    use super::*;

    #[test]
    fn gives_each_output_its_row_of_weights_and_its_bias() -> Result<()> {
        for (n, inputs, outputs) in [(1, 2, 2), (4, 3, 2)] {
            let (x, w) = (random_f64(1, n * inputs), random_f64(2, outputs * inputs));
            let b = random_f64(3, outputs);
            let (input, weight) = (leaf(&x, &[n, inputs])?, leaf(&w, &[outputs, inputs])?);
            for bias in [None, Some(&leaf(&b, &[outputs])?)] {
                let output = |at: usize| {
                    let (row, unit) = (at / outputs, at % outputs);
                    let products = (0..inputs).map(|i| x[row * inputs + i] * w[unit * inputs + i]);
                    products.sum::<f64>() + bias.map_or(0.0, |_| b[unit])
                };
                let with = if bias.is_some() { "with" } else { "without" };
                let case = case!("{n} rows, {inputs} inputs and {outputs} outputs, {with} a bias")
                    .advice("The weight is [out, in], so it has to be transposed.");
                let y = case.ok(input.linear(&weight, bias));
                case.close(
                    &(0..n * outputs).map(output).collect::<Vec<_>>(),
                    &numbers(&y),
                    1e-12,
                );
            }
        }
        Ok(())
    }
}

mod init {
    use super::*;

    #[test]
    fn draws_pytorch_s_numbers() {
        let _turn = seeded(0);
        let case = case!("Linear::new(3, 2) after manual_seed(0)").advice(
            "Draw the weight, [outputs, inputs], before the bias, and with the same bound.",
        );
        let parameters = case.ok(Linear::new(3, 2)).named_parameters();
        let sizes: Vec<_> = parameters
            .iter()
            .map(|(_, parameter)| parameter.sizes())
            .collect();
        case.equal(vec![&[2, 3][..], &[2]], sizes);
        for (name, parameter) in &parameters {
            case.close(
                &recorded!("ch17").at(name).numbers(),
                &numbers(parameter),
                1e-6,
            );
            case.require(
                parameter.is_leaf() && parameter.requires_grad(),
                format!("a {name} that is a leaf and requires grad"),
                parameter,
            );
        }
        let case = case!("the bias of Linear::new(0, 2)");
        case.equal(
            vec![0.0; 2],
            numbers(&case.ok(Linear::new(0, 2)).parameters()[1]),
        );
    }
}

mod parameters {
    use super::*;

    #[test]
    fn are_named_by_position_and_shared_with_the_layers() -> Result<()> {
        let _turn = seeded(0);
        let first = Linear::new(2, 3)?;
        let weight = first.weight.clone();
        let inner = Sequential::new().then(ReLU).then(Linear::new(3, 1)?);
        let parameters = Sequential::new()
            .then(first)
            .then(ReLU)
            .then(inner)
            .named_parameters();
        let case = case!("Linear, ReLU, and a Sequential of ReLU and Linear");
        let names: Vec<_> = parameters.iter().map(|(name, _)| name.as_str()).collect();
        case.equal(vec!["0.weight", "0.bias", "2.1.weight", "2.1.bias"], names);
        case.require(
            parameters[0].1.is(&weight),
            "the layer's own tensor",
            "a copy",
        );
        Ok(())
    }
}

mod mse {
    use super::*;

    #[test]
    fn squares_each_difference() -> Result<()> {
        let (x, target) = (
            leaf(&[1.0, -2.0, 0.5], &[3])?,
            leaf(&[0.0, 1.0, 0.5], &[3])?,
        );
        let case = case!("[1, -2, 0.5] against [0, 1, 0.5]")
            .advice("Return one loss for each element; the mean is taken for you.");
        case.close(
            &[1.0, 9.0, 0.0],
            &numbers(&case.ok(x.mse_loss_with(&target, "none"))),
            1e-12,
        );
        case.ok(x.mse_loss(&target)?.backward());
        case.close(&[2.0 / 3.0, -2.0, 0.0], &grad(&x), 1e-12);
        Ok(())
    }
}

mod cross_entropy {
    use super::*;

    #[test]
    fn agrees_with_pytorch() -> Result<()> {
        let pytorch = recorded!("ch17").at("cross_entropy");
        let scores = leaf(&pytorch.at("scores").numbers(), &[4, 3])?;
        let classes =
            Tensor::from_slice(&pytorch.at("classes").numbers(), &[4])?.to_dtype(DType::I64)?;
        let case = case!(
            "scores {:?} in rows of 3, and classes [1, 0, ignored, 2]",
            numbers(&scores)
        )
        .advice("Use operators alone: autograd cannot follow numbers through a `Vec`.");
        let sized = case
            .clone()
            .advice("Return one loss for each row, as [n] and not [n, 1].");
        let each = sized.ok(scores.cross_entropy_with(&classes, None, "none", -100, 0.0));
        sized.equal(&[4][..], each.sizes());
        case.close(&pytorch.at("none").numbers(), &numbers(&each), 1e-6);
        let mean = case.ok(scores.cross_entropy(&classes));
        case.close(&pytorch.at("mean").numbers(), &numbers(&mean), 1e-6);
        case.ok(mean.backward());
        case.close(&pytorch.at("grad").numbers(), &grad(&scores), 1e-6);
        Ok(())
    }

    #[test]
    fn stays_finite_for_extreme_scores() -> Result<()> {
        for (scores, expected, advice) in [
            (
                [0.0, 1000.0],
                1000.0,
                "`softmax` rounds this probability to 0; `log_softmax` does not.",
            ),
            (
                [0.0, f64::NEG_INFINITY],
                0.0,
                "0 times infinity is NaN. Select, do not multiply.",
            ),
        ] {
            let case = case!("scores {scores:?} and class 0").advice(advice);
            let loss = leaf(&scores, &[1, 2])?.cross_entropy(&Tensor::arange(0, 1)?);
            case.close(&[expected], &numbers(&case.ok(loss)), 1e-9);
        }
        Ok(())
    }

    #[test]
    fn works_on_the_scores_device() -> Result<()> {
        let scores = Tensor::empty_with([2, 3], None, Device::Meta, None)?;
        case!("scores on Meta")
            .advice("A tensor that you make must be on `scores.device()`.")
            .ok(scores.cross_entropy(&Tensor::empty_with([2], DType::I64, Device::Meta, None)?));
        Ok(())
    }
}

mod sgd {
    use super::*;

    #[test]
    fn takes_pytorch_s_steps() -> Result<()> {
        let plain = Sgd::default();
        for (name, rule, advice) in [
            ("sgd", plain, "Step against the gradient, in place."),
            (
                "sgd_momentum",
                plain.momentum(0.9),
                "Keep a `deep_clone` as the first velocity.",
            ),
            (
                "sgd_decay",
                plain.momentum(0.5).weight_decay(0.3),
                "Decay comes before momentum.",
            ),
        ] {
            check_steps(
                |step| case!("step {step} of {rule:?}").advice(advice),
                name,
                rule,
            )?;
        }
        Ok(())
    }
}

mod adam {
    use super::*;

    #[test]
    fn takes_pytorch_s_steps() -> Result<()> {
        let plain = Adam::default();
        for (name, rule) in [
            ("adam", plain),
            ("adam_tuned", plain.betas(0.6, 0.8).eps(1e-2)),
        ] {
            let advice = |step| match step {
                1 => "Correct both averages for their start at 0, and add eps after the root.",
                _ => "The averages are updated in place, and stored without the correction.",
            };
            check_steps(
                |step| case!("step {step} of {rule:?}").advice(advice(step)),
                name,
                rule,
            )?;
        }
        Ok(())
    }
}

mod together {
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
        let mut losses = Vec::new();
        for _ in 0..steps {
            let loss = network.forward(&inputs)?.cross_entropy(&classes)?;
            optimizer.zero_grad();
            loss.backward()?;
            optimizer.step()?;
            losses.push(loss.item::<f64>()?);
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
}
