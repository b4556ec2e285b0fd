//! A device from another crate does what the CPU does.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use minitorch::autocast::{autocast, autocast_dtype};
use minitorch::backend::{Backend, DeviceInterface, DeviceMemory, count_fallbacks};
use minitorch::checkpoint::Checkpoint;
use minitorch::dispatch::{Key, Outputs, Value, trace};
use minitorch::nn::{Linear, Module, ReLU, Sequential};
use minitorch::optim::{Adam, Optimizer};
use minitorch::{DType, Device, ErrorKind, Result, Tensor, dispatcher, memory, profiler};

const TOY: Device = Device::PrivateUse1(0);

/// Registers the toy. The tests take turns, because they share the generator and the statistics.
fn ready() -> MutexGuard<'static, ()> {
    static REGISTER: Once = Once::new();
    static TURN: Mutex<()> = Mutex::new(());
    REGISTER.call_once(|| minitorch_toy::register().unwrap());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn numbers(sizes: &[usize], device: Device) -> Result<Tensor> {
    let count = sizes.iter().product();
    let values: Vec<f32> = (0..count).map(|n| (n * 7 % 11) as f32 - 3.5).collect();
    Tensor::from_slice(&values, sizes)?.to_device(device)
}

/// Checks that `steps` give the same elements and layouts on the toy as on the CPU.
#[track_caller]
fn same_as_on_the_cpu(steps: impl Fn(Device) -> Result<Vec<Tensor>>) {
    let _turn = ready();
    let expected = steps(Device::Cpu).unwrap();
    let got = steps(TOY).unwrap();
    for (expected, got) in expected.iter().zip(&got) {
        assert_eq!(got.device(), TOY);
        assert_eq!(got.layout(), expected.layout());
        assert_eq!(got.to_scalars().unwrap(), expected.to_scalars().unwrap());
    }
}

fn train(device: Device) -> Result<Vec<f32>> {
    minitorch::manual_seed(3);
    let mut network = Sequential::new()
        .then(Linear::new(7, 13)?)
        .then(ReLU)
        .then(Linear::new(13, 3)?);
    network.to_device(device)?;
    let mut optimizer = Optimizer::new(network.parameters(), 0.03, Adam::default())?;
    let inputs = Tensor::randn([19, 7])?.to_device(device)?;
    let classes = inputs.narrow(1, 0, 3)?.argmax(1)?;

    let mut losses = Vec::new();
    for _ in 0..25 {
        let scores = network.forward(&inputs.dropout(0.1, true)?)?;
        let loss = scores.cross_entropy(&classes)?;
        optimizer.zero_grad();
        loss.backward()?;
        optimizer.step()?;
        losses.push(loss.item()?);
    }
    Ok(losses)
}

#[test]
fn the_mlp_trains_to_the_losses_of_the_cpu() -> Result<()> {
    let _turn = ready();
    let expected = train(Device::Cpu)?;
    let (losses, fallbacks) = count_fallbacks(|| train(TOY));
    for (loss, expected) in losses?.iter().zip(&expected) {
        assert!((loss - expected).abs() < 1e-5, "{loss} is not {expected}");
    }
    assert!(expected[24] < expected[0] / 3.0);

    assert_eq!(fallbacks["aten::argmax"], 1);
    assert_eq!(fallbacks["aten::uniform_"], 25);
    for own in ["aten::addmm", "aten::mm", "aten::relu"] {
        assert!(!fallbacks.contains_key(own), "{own} fell back");
    }
    Ok(())
}

#[test]
fn only_what_a_kernel_refuses_falls_back() -> Result<()> {
    let _turn = ready();
    let x = numbers(&[3, 5], TOY)?;
    let (total, fallbacks) = count_fallbacks(|| x.t()?.mul(2)?.mm(&x)?.sum()?.item::<f32>());
    let on_cpu = x.to_device(Device::Cpu)?;
    assert_eq!(
        total?,
        on_cpu.t()?.mul(2)?.mm(&on_cpu)?.sum()?.item::<f32>()?
    );
    assert!(fallbacks.is_empty(), "{fallbacks:?}");

    let wide = x.to_dtype(DType::F64)?;
    let (result, fallbacks) = count_fallbacks(|| wide.mul(2)?.mul(3)?.sum());
    assert_eq!(result?.item::<f64>()?, 6.0 * on_cpu.sum()?.item::<f64>()?);
    let expected = [("aten::mul.Tensor".into(), 2), ("aten::sum".into(), 1)];
    assert_eq!(fallbacks, expected.into());

    let (_, calls) = trace(|| x.exp());
    let expected = "aten::exp [PrivateUse1]\n  aten::exp [Cpu]\n";
    assert_eq!(calls.to_string(), expected);
    Ok(())
}

#[test]
fn writes_through_views_reach_only_their_own_elements() {
    same_as_on_the_cpu(|device| {
        let x = numbers(&[4, 5], device)?;
        let column = x.select(1, 2)?;
        assert!(column.exp_()?.is(&column));
        let out = x.select(1, 4)?;
        assert!(x.select(1, 0)?.sin_out(&out)?.is(&out));
        x.narrow(0, 4, 0)?.exp_()?;
        Ok(vec![x])
    });
}

#[test]
fn operands_that_alias_do_so_in_the_fallback_too() {
    same_as_on_the_cpu(|device| {
        let x = numbers(&[3, 3], device)?;
        x.div_(&x.add(9)?)?.pow_(&x.gt(0)?)?.div_(&x)?;
        let y = numbers(&[2, 3], device)?;
        y.select(0, 0)?.div_(&y.select(0, 1)?)?;

        let line = numbers(&[5], device)?;
        let overlapping = line.narrow(0, 0, 4)?.div_(&line.narrow(0, 1, 4)?);
        assert_eq!(overlapping.unwrap_err().kind(), ErrorKind::Runtime);
        Ok(vec![x, y, line])
    });
}

#[test]
fn an_operand_that_is_only_read_keeps_its_version() -> Result<()> {
    let _turn = ready();
    let x = numbers(&[3], TOY)?;
    let y = numbers(&[3], TOY)?;
    let versions = [x.storage().version(), y.storage().version()];
    x.div_(&y)?;
    assert!(x.storage().version() > versions[0]);
    assert_eq!(y.storage().version(), versions[1]);
    Ok(())
}

#[test]
fn numbers_and_indices_may_stay_on_the_cpu() {
    same_as_on_the_cpu(|device| {
        let x = numbers(&[3, 4], device)?;
        let number = Tensor::from_slice(&[2.5_f64], &[])?;
        let rows = Tensor::from_slice(&[2_i64, 0, 2], &[3])?;
        let mask = Tensor::from_slice(&[true, false, true], &[3])?;
        Ok(vec![
            x.div(&number)?,
            number.div(&x)?,
            x.index(&[rows])?,
            x.index(&[mask])?,
        ])
    });
}

#[test]
fn other_mixtures_of_devices_are_refused() -> Result<()> {
    let _turn = ready();
    let x = numbers(&[3], TOY)?;
    let on_cpu = numbers(&[3], Device::Cpu)?;
    let number = numbers(&[], Device::Cpu)?;
    for refused in [
        x.div(&on_cpu),
        on_cpu.div_(&x),
        number.div_(&x.sum()?),
        x.gather(0, &on_cpu.zeros_like()?.to_dtype(DType::I64)?),
        x.gather(
            0,
            &Tensor::zeros_with([1], DType::I64, Device::PrivateUse1(1))?,
        ),
    ] {
        let error = refused.unwrap_err();
        assert!(error.to_string().contains("toy:0"), "{error}");
    }
    assert_eq!(number.item::<f32>()?, -3.5);
    Ok(())
}

#[test]
fn factories_make_tensors_on_the_device() {
    same_as_on_the_cpu(|device| {
        minitorch::manual_seed(5);
        Ok(vec![
            Tensor::randn_with([3, 7], DType::F16, device)?,
            Tensor::arange_with(2, 9, 3, None, device)?,
            Tensor::eye_with(3, DType::I32, device)?,
            Tensor::full_with([0, 2], 1.5, None, device)?,
        ])
    });
}

#[test]
fn your_own_operators_fall_back_with_their_lists_and_views() -> Result<()> {
    let _turn = ready();
    let rows = dispatcher().define("mine::rows(Tensor(a!)[] xs) -> Tensor[]")?;
    rows.register(Key::Cpu, |call| {
        let xs: &[Tensor] = call.arg(0)?;
        xs[0].add_(&xs[1])?;
        let new = xs[1].neg()?;
        let results = [xs[0].select(0, 1)?, new.select(0, 1)?, new];
        Ok(results.into_iter().collect())
    })?;
    let x = numbers(&[2, 3], TOY)?;
    let results = rows.call(&[Value::Tensors(&[x.clone(), x.clone()])])?;
    assert_eq!(x.to_vec::<f32>()?, [-7.0, 7.0, -1.0, 13.0, 5.0, -3.0]);
    assert!(results[0].storage().is(x.storage()));
    assert!(results[1].storage().is(results[2].storage()));
    assert_eq!(results[1].to_vec::<f32>()?, [-13.0, -5.0, 3.0]);

    let factory = dispatcher().define("mine::factory(Device device) -> Tensor")?;
    factory.register(Key::Cpu, |call| {
        Ok(Outputs::from_elem(numbers(&[2], call.arg(0)?)?, 1))
    })?;
    let made = factory.call(&[Device::PrivateUse1(1).into()])?;
    assert_eq!(
        made[0].to_string(),
        "tensor([-3.5000,  3.5000], device='toy:1')"
    );
    Ok(())
}

#[test]
fn the_device_has_its_name() -> Result<()> {
    let _turn = ready();
    assert_eq!("toy".parse::<Device>()?, TOY);
    assert_eq!("toy:1".parse::<Device>()?, Device::PrivateUse1(1));
    for wrong in ["toy:01", "toy:", "toy:+1", "toy 1", "toys", "toyé"] {
        let error = wrong.parse::<Device>().unwrap_err();
        assert!(error.to_string().contains("toy:N"), "{error}");
    }
    assert_eq!(minitorch::device_count(TOY), 2);
    let error = numbers(&[1], Device::PrivateUse1(2)).unwrap_err();
    assert!(error.to_string().contains("no toy:2"), "{error}");
    Ok(())
}

#[test]
fn a_second_back_end_and_wrong_names_are_refused() {
    struct Other;

    impl DeviceInterface for Other {
        fn allocate(&self, _index: usize, _nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
            unreachable!("it is never registered")
        }
    }

    let _turn = ready();
    let misspelt = Backend::new("other", &Other).operator("aten::mull", |call| call.composite());
    for (backend, words) in [
        (Backend::new("other", &Other), "already registered"),
        (Backend::new("cuda", &Other), "cannot name"),
        (Backend::new("a:b", &Other), "cannot name"),
        (misspelt, "no operator aten::mull"),
    ] {
        let error = backend.register().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert_eq!(TOY.to_string(), "toy:0");
}

#[test]
fn statistics_and_profiles_cover_the_device() -> Result<()> {
    let _turn = ready();
    let before = memory::stats(TOY)?.allocated;
    let x = numbers(&[5, 7], TOY)?;
    assert_eq!(memory::stats(TOY)?.allocated, before + 140);

    let (_, profile) = profiler::profile(|| x.exp())?;
    let devices: Vec<_> = profile.spans.iter().map(|span| span.device).collect();
    assert_eq!(devices, [TOY, Device::Cpu]);
    minitorch::synchronize(TOY)?;
    drop(x);
    assert_eq!(memory::stats(TOY)?.allocated, before);
    Ok(())
}

#[test]
fn autocast_is_the_devices_own() -> Result<()> {
    let _turn = ready();
    let x = numbers(&[3, 3], TOY)?;
    autocast(Device::Cpu, Some(DType::BF16), || {
        assert_eq!(x.mm(&x)?.dtype(), DType::F32);
        assert_eq!(x.to_dtype(DType::F16)?.prod()?.dtype(), DType::F16);
        Ok(())
    })?;
    autocast(TOY, Some(DType::F16), || {
        assert_eq!(x.mm(&x)?.dtype(), DType::F16);
        assert_eq!(autocast_dtype(Device::Cuda(0)), None);
        assert!(autocast(Device::Cuda(0), Some(DType::F16), || Ok(())).is_err());
        Ok(())
    })
}

#[test]
fn a_checkpoint_holds_the_state_from_which_the_device_draws() -> Result<()> {
    let _turn = ready();
    let saved = Checkpoint::default().with_random_state(&[TOY])?;
    let draw = || Tensor::randn_with([3], None, TOY)?.to_vec::<f32>();
    let first = draw()?;
    assert_ne!(draw()?, first);
    assert!(saved.restore_random_state(&[TOY])?);
    assert_eq!(draw()?, first);
    Ok(())
}

#[test]
fn a_compiled_function_runs_on_the_device() {
    same_as_on_the_cpu(|device| {
        let compiled = minitorch::compile(|x: &[Tensor]| Ok(vec![x[0].mul(2)?.add(1)?.abs()?]));
        let x = numbers(&[3, 5], device)?;
        let first = compiled.call(&[&x])?;
        Ok([first, compiled.call(&[&x.neg()?])?].concat())
    });
}

#[test]
fn compile_fuses_nothing_without_a_code_generator() {
    same_as_on_the_cpu(|device| {
        let x = numbers(&[3, 5], device)?;
        let compiled = minitorch::compile(|x| Ok(vec![(&x[0] * 2.0)?.relu()?]));
        let kernels = compiled.plan(&[&x])?.kernels().count();
        assert_eq!(kernels, usize::from(device == Device::Cpu));
        compiled.call(&[&x])
    });
}
