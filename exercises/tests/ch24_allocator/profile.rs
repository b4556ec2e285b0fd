use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread::sleep;
use std::time::Duration;

use exercises::case;
use minitorch::dispatch::{Key, Value};
use minitorch::profiler::{Profile, profile};
use minitorch::{Device, Result, Tensor, dispatcher, fake_mode};

type Work<'a> = &'a dyn Fn() -> Result<Tensor>;

fn outline(profile: &Profile) -> Vec<(usize, &str)> {
    profile
        .spans
        .iter()
        .map(|span| (span.depth, &*span.name))
        .collect()
}

#[test]
fn sees_each_call_and_those_inside_it() -> Result<()> {
    let x = Tensor::from_slice(&[1.0_f32, 2.0, 4.0], &[3])?;
    let case = case!("x.neg(), then sum() of that").advice("Open one span, and redispatch once.");
    let (sum, seen) = case.ok(profile(|| x.neg()?.sum()));
    case.equal(-7.0, sum.item::<f64>()?);
    let expected = [
        (0, "aten::neg"),
        (0, "aten::sum"),
        (1, "aten::sum.dim_IntList"),
    ];
    let case = case.advice("Each span is a depth and a name. Is it open while the call runs?");
    case.equal(
        &expected[..],
        &outline(&seen).into_iter().take(3).collect::<Vec<_>>(),
    );
    Ok(())
}

#[test]
fn the_span_covers_the_call() -> Result<()> {
    let (nap, x) = (Duration::from_millis(5), Tensor::ones([1])?);
    let operator = dispatcher().define("test::nap(Tensor x) -> Tensor")?;
    operator.register(Key::Cpu, move |call| {
        sleep(nap);
        Ok(call.args[0].tensors().into())
    })?;
    let case = case!("an operator that sleeps for {nap:?}").advice("When is the span closed?");
    let (_, seen) = case.ok(profile(|| operator.call(&[Value::Tensor(&x)])));
    case.equal(vec![(0, "test::nap")], outline(&seen));
    let took = seen.spans[0].on_host.duration;
    case.require(
        took >= nap,
        "a span at least that long",
        format!("{took:?}"),
    );
    Ok(())
}

#[test]
fn closes_the_span_of_a_call_that_fails_or_panics() -> Result<()> {
    let (x, y) = (Tensor::ones([2])?, Tensor::ones([3])?);
    let operator = dispatcher().define("test::panic(Tensor x) -> Tensor")?;
    operator.register(Key::Cpu, |_| resume_unwind(Box::new("a planned panic")))?;
    let case = case!("an add that fails, a call that panics, and a neg")
        .advice("See \"Every way out\" in chapter 16.");
    let (_, seen) = case.ok(profile(|| {
        case.refused(x.add(&y), &["broadcast"]);
        let _planned = catch_unwind(AssertUnwindSafe(|| operator.call(&[Value::Tensor(&x)])));
        x.neg()
    }));
    case.equal(
        vec![
            (0, "aten::add.Tensor"),
            (0, "test::panic"),
            (0, "aten::neg"),
        ],
        outline(&seen),
    );
    Ok(())
}

#[test]
fn names_the_device_that_does_the_work() -> Result<()> {
    use Device::{Cpu, Cuda};
    fake_mode(|| {
        let (number, far) = (Tensor::ones(())?, Tensor::ones_with([2], None, Cuda(7))?);
        let calls: [(&str, Work, Device); 6] = [
            ("neg of a tensor on the CPU", &|| number.neg(), Cpu),
            ("neg of a tensor on cuda:7", &|| far.neg(), Cuda(7)),
            (
                "a 0-d tensor on the CPU times one on cuda:7",
                &|| number.mul(&far),
                Cuda(7),
            ),
            (
                "zeros on cuda:3",
                &|| Tensor::zeros_with([2], None, Cuda(3)),
                Cuda(3),
            ),
            (
                "to_device from cuda:7 to cuda:3",
                &|| far.to_device(Cuda(3)),
                Cuda(3),
            ),
            (
                "to_device from cuda:7 to the CPU",
                &|| far.to_device(Cpu),
                Cuda(7),
            ),
        ];
        for (name, call, expected) in calls {
            let case = case!("the device of {name}")
                .advice("The first that is not the CPU counts, from `requested_device` on.");
            let (_, seen) = case.ok(profile(call));
            case.equal(Some(expected), seen.spans.first().map(|span| span.device));
        }
        Ok(())
    })
}
