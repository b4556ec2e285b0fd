//! Absurd arguments may be refused, but never panic, abort or hang.
//!
//! Each call is a recorded sample with an argument or two spoiled, so that it gets past the first
//! checks. If the process dies, `MINITORCH_OPERATORS` prints each call before it is made.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use fastrand::Rng;
use minitorch::dispatch::{Operator, Value};
use minitorch::dtype::Complex64;
use minitorch::layout::Layout;
use minitorch::{DType, Device, MemoryFormat, Result, Scalar, Tensor};

use crate::gpu;
use crate::harness::argument::{Argument, Input, call};
use crate::harness::compare::Aspect;
use crate::harness::recording::{self, Recording};
use crate::harness::replay;
use crate::report::{Report, catching_panics};

const CALLS_EACH: usize = 200;
/// A call takes microseconds, so one that takes this long will never end.
const PATIENCE: Duration = Duration::from_secs(60);
/// More elements than any memory holds. Nothing here is merely large, which would only be slow.
const HUGE: i64 = 1 << 50;
const INTS: [i64; 13] = [
    i64::MIN,
    i64::MIN + 1,
    -HUGE,
    -3,
    -1,
    0,
    1,
    2,
    65,
    HUGE,
    1 << 62,
    i64::MAX - 1,
    i64::MAX,
];
const FLOATS: [f64; 8] = [
    f64::NAN,
    f64::INFINITY,
    f64::MIN,
    1e30,
    1e-300,
    -0.0,
    -1.0,
    0.5,
];

#[test]
fn on_the_host() {
    fuzz([Device::Cpu, Device::Meta]);
}

#[test]
#[ignore = "the simulator would compile thousands of kernels; run it on a GPU"]
fn on_cuda() {
    if gpu::ready() {
        fuzz([Device::Cuda(0), Device::Cpu]);
    }
}

fn fuzz(devices: [Device; 2]) {
    let (announce, announced) = mpsc::channel();
    let worker = std::thread::spawn(move || {
        let mut report = Report::default();
        for recording in recording::chosen() {
            fuzz_one(recording, devices, &announce, &mut report);
        }
        report
    });
    let mut last = String::new();
    loop {
        match announced.recv_timeout(PATIENCE) {
            Ok(call) => last = call,
            Err(RecvTimeoutError::Timeout) => panic!("this call hangs: {last}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    worker.join().unwrap().finish("These calls panic.");
}

fn fuzz_one(
    recording: &Recording,
    devices: [Device; 2],
    announce: &mpsc::Sender<String>,
    report: &mut Report,
) {
    let operator = recording.operator();
    let name = recording.name();
    // Seeded by the name, so that an operator gets the same calls whichever others run.
    let seed = name
        .bytes()
        .fold(0, |seed: u64, byte| seed.wrapping_mul(31) ^ u64::from(byte));
    let mut rng = Rng::with_seed(seed);
    for _ in 0..CALLS_EACH {
        let Some(sample) = rng.choice(&recording.samples) else {
            return;
        };
        let device = devices[usize::from(rng.u8(..4) == 0)];
        let mut arguments = sample.arguments.clone();
        for _ in 0..rng.usize(1..=2) {
            let place = rng.usize(..arguments.len());
            spoil(&mut arguments[place], device, &mut rng);
        }
        let description = format!("on {device}: {arguments:?}");
        if recording::filter().is_some() {
            // Past the harness's capture, which an abort would take with it.
            std::io::stderr()
                .write_all(format!("{name} {description}\n").as_bytes())
                .unwrap();
        }
        announce.send(format!("{name} {description}")).unwrap();
        let stranger = devices[usize::from(device == devices[0])];
        let outcome = catching_panics(|| {
            Ok(attempt(
                &operator,
                &arguments,
                [device, stranger],
                &mut rng,
            )?)
        });
        if let Some(panic) = outcome
            .err()
            .filter(|mismatch| mismatch.aspect == Aspect::Panic)
        {
            report.add(name, format!("{description}\n      {panic}"));
        }
    }
}

/// Makes the call, now and then with a tensor from elsewhere, and uses what it returns.
fn attempt(
    operator: &Operator,
    arguments: &[Argument],
    [device, stranger]: [Device; 2],
    rng: &mut Rng,
) -> Result<()> {
    let mut tensors = Vec::new();
    for (ordinal, input) in arguments.iter().flat_map(Argument::inputs).enumerate() {
        let is_stranger = rng.u8(..16) == 0 && input.layout.numel() < HUGE as usize;
        let tensor = input.build(ordinal, if is_stranger { stranger } else { device })?;
        if !operator.schema().is_mutating() && rng.bool() {
            let _refused_for_integers = tensor.requires_grad_(true);
        }
        tensors.push(tensor);
    }
    let is_small = |tensor: &&Tensor| tensor.numel() < 10_000;
    for output in call(operator, arguments, &tensors, device)?
        .iter()
        .take(3)
        .filter(is_small)
    {
        if output.requires_grad() {
            replay::pass_back(output, 0)?;
        }
        output.to_scalars()?;
    }
    Ok(())
}

fn spoil(argument: &mut Argument, device: Device, rng: &mut Rng) {
    match argument {
        Argument::Bools(truths) => truths.iter_mut().for_each(|truth| *truth = rng.bool()),
        Argument::Tensor(input) => spoil_tensor(input, device, rng),
        Argument::Tensors(inputs) => match rng.choice(inputs.iter_mut()) {
            Some(input) if rng.u8(..4) > 0 => spoil_tensor(input, device, rng),
            _ => inputs.clear(),
        },
        Argument::Ints(ints) => match rng.u8(..6) {
            0 => ints.clear(),
            1 => ints.resize(70, 1),
            2 => ints.fill(pick(&INTS, rng)),
            3 => ints.push(pick(&INTS, rng)),
            _ => rng
                .choice(ints)
                .into_iter()
                .for_each(|int| *int = pick(&INTS, rng)),
        },
        Argument::Str(text) => *text = pick(&["", "é\0", "none", "floor"], rng).to_owned(),
        Argument::Number(number) | Argument::Plain(Value::Scalar(number)) => *number = scalar(rng),
        Argument::Plain(Value::Int(int)) => *int = pick(&INTS, rng),
        Argument::Plain(Value::Float(float)) => *float = pick(&FLOATS, rng),
        Argument::Plain(Value::Bool(flag)) => *flag = !*flag,
        Argument::Device => *argument = Argument::Plain(Value::Device(Device::Cuda(usize::MAX))),
        // What was left out becomes a value of any type.
        Argument::Plain(value) => {
            let int = pick(&INTS, rng);
            let float = pick(&FLOATS, rng);
            let dtype = pick(DType::ALL, rng);
            let format = MemoryFormat::ChannelsLast;
            let any = [
                int.into(),
                float.into(),
                scalar(rng).into(),
                dtype.into(),
                format.into(),
            ];
            *value = pick(&any, rng);
        }
    }
}

fn spoil_tensor(input: &mut Input, device: Device, rng: &mut Rng) {
    let mut sizes = input.layout.sizes().to_vec();
    let dim = rng.usize(..sizes.len().max(1));
    match rng.u8(..8) {
        0 | 1 => return input.dtype = pick(DType::ALL, rng),
        2 => return input.values = vec![Scalar::Int(0), Scalar::Int(pick(&INTS, rng))],
        3 => sizes.truncate(dim),
        4 => sizes.resize(pick(&[sizes.len() + 1, 9, 70], rng), 1),
        5 => sizes
            .iter_mut()
            .skip(dim)
            .take(1)
            .for_each(|size| *size = rng.usize(..3)),
        // Only Meta can get through this many elements.
        6 if device == Device::Meta => sizes.insert(dim.min(sizes.len()), HUGE as usize),
        _ => {
            sizes.resize(sizes.len().max(2), 1);
            let next = (dim + 1) % sizes.len();
            (sizes[dim], sizes[next]) = (0, HUGE as usize);
        }
    }
    let is_buildable = |layout: &Layout| device == Device::Meta || layout.numel() < 10_000;
    if let Some(layout) = Layout::new(&sizes, &vec![0; sizes.len()], 0)
        .ok()
        .filter(is_buildable)
    {
        input.layout = layout;
    }
}

fn scalar(rng: &mut Rng) -> Scalar {
    let int = pick(&INTS, rng);
    let float = pick(&FLOATS, rng);
    pick(
        &[
            int.into(),
            float.into(),
            true.into(),
            Complex64::new(float, 1.0).into(),
        ],
        rng,
    )
}

fn pick<T: Copy>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.usize(..choices.len())]
}
