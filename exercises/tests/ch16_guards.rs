//! Chapter 16: changing a thread's state, and changing it back whatever happens.

#[path = "support/device_arrays.rs"]
#[allow(dead_code, reason = "only `on_simulator` is needed here")]
mod arrays;
#[path = "support/cuda.rs"]
mod support;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use exercises::{case, random_f32};
use minitorch::autograd::{GradModeGuard, is_grad_enabled};
use minitorch::cuda::{self, Stream};
use minitorch::dispatch::{Key, excluding, including, local_keys};
use minitorch::{Device, Result, Tensor, bail, no_grad};
use support::has_two_devices;

type Ending = fn() -> Result<()>;

/// The three ways in which a piece of work can end.
const ENDINGS: [(&str, Ending); 3] = [
    ("returns", || Ok(())),
    ("fails", || bail!(Runtime, "a planned failure")),
    ("panics", || resume_unwind(Box::new("a planned panic"))),
];

/// Runs `guarded` with each ending, and checks that `state` is the same afterwards.
#[track_caller]
fn check_restores<S: PartialEq + std::fmt::Debug>(
    case: impl Fn(&str) -> exercises::Case,
    state: impl Fn() -> S,
    guarded: impl Fn(Ending) -> Result<()>,
) {
    for (how, ending) in ENDINGS {
        let before = state();
        let outcome = catch_unwind(AssertUnwindSafe(|| guarded(ending)));
        let ended = match outcome {
            Ok(Ok(())) => "returns",
            Ok(Err(_)) => "fails",
            Err(_) if how == "panics" => "panics",
            Err(panic) => resume_unwind(panic),
        };
        case(how)
            .advice("The caller must see the work's own outcome.")
            .equal(how, ended);
        let advice = match how {
            "returns" => {
                "Does the guard remember the very state that it changes, and put that back?"
            }
            _ => "Which code still runs on this way out?",
        };
        case(how).advice(advice).equal(before, state());
    }
}

mod grad_mode {
    use super::*;

    #[test]
    fn comes_back_as_it_was() {
        for (outer, inner) in [(true, false), (false, false), (false, true), (true, true)] {
            let _outer = GradModeGuard::new(outer);
            check_restores(
                |how| {
                    case!(
                        "the mode after a guard for {inner} inside one for {outer}, whose work {how}"
                    )
                },
                is_grad_enabled,
                |ending| {
                    let _inner = GradModeGuard::new(inner);
                    case!("the mode under a guard for {inner}").equal(inner, is_grad_enabled());
                    ending()
                },
            );
        }
    }

    #[test]
    fn a_helper_s_no_grad_does_not_end_the_caller_s() -> Result<()> {
        let weight = Tensor::ones([2])?.requires_grad_(true)?;
        let update = no_grad(|| no_grad(|| weight.sum()).and_then(|_| weight.mul_(0.5)));
        case!("an update inside no_grad, after a nested no_grad").ok(update);
        Ok(())
    }
}

mod dispatch_keys {
    use super::*;

    #[test]
    fn come_back_as_they_were() {
        including(Key::Tracer, || {
            check_restores(
                |how| case!("the keys after `excluding`, whose work {how}"),
                local_keys,
                |ending| {
                    excluding(Key::Autograd, || {
                        let excluded = local_keys().excluded;
                        case!("the keys excluded meanwhile")
                            .advice("A guard that is bound to a bare `_` is dropped at once.")
                            .equal(Key::Autograd.into(), excluded);
                        ending()
                    })
                },
            );
        });
    }
}

mod device {
    use super::*;

    #[test]
    fn comes_back_as_it_was() -> Result<()> {
        if !support::ready() || !has_two_devices() {
            return Ok(());
        }
        for (outer, inner) in [(0, 1), (1, 0), (1, 1)] {
            cuda::set_device(outer)?;
            check_restores(
                |how| {
                    case!(
                        "the device after on_device({inner}) from device {outer}, whose work {how}"
                    )
                },
                cuda::current_device,
                |ending| {
                    cuda::on_device(inner, || {
                        case!("the device in on_device({inner})")
                            .equal(inner, cuda::current_device());
                        cuda::set_device(1 - outer)?;
                        ending()
                    })
                },
            );
        }
        let case = case!("on_device(99)");
        case.refused(
            cuda::on_device(99, || -> Result<()> { case.fail("no work", "work") }),
            &["99"],
        );
        Ok(())
    }
}

mod stream {
    use super::*;

    fn check(device: usize) -> Result<()> {
        let (outer, inner) = (Stream::new(device)?, Stream::new(device)?);
        cuda::set_stream(&outer);
        cuda::set_device(0)?;
        let state = || {
            (
                cuda::current_device(),
                cuda::current_stream(device).unwrap(),
            )
        };
        check_restores(
            |how| case!("the device and stream after a stream of cuda:{device}, whose work {how}"),
            state,
            |ending| {
                cuda::on_stream(&inner, || {
                    case!("the device and stream inside on_stream").equal((device, inner), state());
                    ending()
                })
            },
        );
        Ok(())
    }

    #[test]
    fn comes_back_as_it_was() -> Result<()> {
        if support::ready() { check(0) } else { Ok(()) }
    }

    #[test]
    fn of_another_device_leaves_the_current_device_alone() -> Result<()> {
        if support::ready() && has_two_devices() {
            check(1)
        } else {
            Ok(())
        }
    }
}

mod wait {
    use super::*;

    #[test]
    fn orders_one_stream_after_another() -> Result<()> {
        if !support::ready() {
            return Ok(());
        }
        let (producer, consumer) = (Stream::new(0)?, Stream::new(0)?);
        let values = random_f32(1, 1031);
        let x = Tensor::from_slice(&values, &[values.len()])?.to_device(Device::Cuda(0))?;
        cuda::synchronize(0)?;

        let case = case!("x negated 51 times on one stream, then doubled on another")
            .advice("Which stream records the event, and which one waits for it?");
        cuda::on_stream(&producer, || (0..51).try_for_each(|_| x.neg_().map(drop)))?;
        case.ok(consumer.wait_stream(&producer));
        let doubled = case.ok(cuda::on_stream(&consumer, || x.add(&x)?.to_vec::<f32>()));
        case.close(
            &values
                .iter()
                .map(|&v| -2.0 * f64::from(v))
                .collect::<Vec<_>>(),
            &doubled,
            0.0,
        );
        Ok(())
    }

    /// The simulator runs only work that is waited for, so a third stream can see whether any was.
    #[test]
    fn the_host_does_not_wait() -> Result<()> {
        if !arrays::on_simulator() {
            return Ok(());
        }
        let [producer, consumer, onlooker] = [Stream::new(0)?, Stream::new(0)?, Stream::new(0)?];
        let x = Tensor::from_slice(&[3.0_f32], &[1])?.to_device(Device::Cuda(0))?;
        cuda::synchronize(0)?;
        let look = || cuda::on_stream(&onlooker, || x.to_vec::<f32>());

        let case = case!("x = 3, with a negation queued on the other stream")
            .advice("`synchronize` stops the host. Only the stream should wait, for an event.");
        cuda::on_stream(&producer, || x.neg_())?;
        case.ok(consumer.wait_stream(&producer));
        case.require(
            look()? == [3.0],
            "the negation still queued",
            "that it has run",
        );

        let case = case!("x = 3, negated before the wait and doubled after it")
            .advice("The stream waits for the work queued so far, and no more.");
        cuda::on_stream(&producer, || x.add_(&x))?;
        consumer.synchronize()?;
        case.equal(vec![-3.0], look()?);
        cuda::synchronize(0)
    }
}

mod together {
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
}
