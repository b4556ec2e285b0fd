use std::cell::Cell;

use exercises::case;
use minitorch::fusion::{MAX_VARIANTS, Spec};
use minitorch::{DType, Device, Tensor, compile, fake_mode};

use super::{Function, random, require_same};

const CHAIN: Function = |x| Ok(vec![x[0].mul(3)?.sub(&x[1])?]);

/// Calls one compiled function on each pair in turn. Returns how often it was traced.
#[track_caller]
fn count_traces(pairs: &[[Tensor; 2]], advice: &str) -> usize {
    let traces = Cell::new(0);
    let compiled = compile(|x| {
        traces.set(traces.get() + usize::from(x[0].is_fake()));
        CHAIN(x)
    });
    for (index, [a, b]) in pairs.iter().enumerate() {
        let case = case!("call {index}, on {} and {}", Spec::of(a), Spec::of(b)).advice(advice);
        require_same(
            &case,
            &CHAIN(&pairs[index]).unwrap(),
            &case.ok(compiled.call(&[a, b])),
        );
    }
    traces.get()
}

#[test]
fn a_transpose_gets_its_own_plan() {
    let (a, b) = (random(1, &[3, 3]), random(2, &[3, 3]));
    let pairs = [[a.clone(), b.clone()], [a.t().unwrap(), b]];
    count_traces(
        &pairs,
        "The sizes are the same. What else is written into a kernel?",
    );
}

#[test]
fn every_field_counts() {
    let x = random(1, &[2, 3]);
    let others = [
        ("sizes", random(2, &[4, 3])),
        ("dtype", x.to_dtype(DType::I32).unwrap()),
        (
            "device",
            fake_mode(|| x.to_device(Device::Cuda(1))).unwrap(),
        ),
        (
            "requires_grad",
            random(2, &[2, 3]).requires_grad_(true).unwrap(),
        ),
    ];
    for (field, other) in others {
        let case = case!("two tensors that differ in {field} alone");
        case.equal(
            (false, false),
            (Spec::of(&x).admits(&other), Spec::of(&other).admits(&x)),
        );
        case.equal(true, Spec::of(&other).admits(&other));
    }
    let columns = random(1, &[3, 6]);
    let gapped = [
        columns.narrow(1, 0, 3).unwrap(),
        columns.narrow(1, 0, 3).unwrap().t().unwrap(),
    ];
    case!("two [3, 3] matrices with different strides, neither contiguous")
        .advice("Compare the strides themselves.")
        .equal(false, Spec::of(&gapped[0]).admits(&gapped[1]));
    let plain = Spec::of(&Tensor::from_slice(&[0.5_f64], &[]).unwrap());
    case!("a 0-d float64 tensor, and then a wrapped number")
        .advice("They promote differently, so the results' dtypes may differ.")
        .equal(false, plain.admits(&Tensor::wrapped_number(0.5).unwrap()));
}

#[test]
fn one_plan_serves_every_batch() {
    let data = random(1, &[12, 5]);
    let batch = |index: i64| {
        [
            data.narrow(0, 3 * index, 3).unwrap(),
            random(index as u64, &[5]),
        ]
    };
    let advice = "Comparing whole layouts compares their offsets too.";
    let traces = count_traces(&[0, 1, 2, 3].map(batch), advice);
    case!("four batches cut from one tensor, counting traces")
        .advice(advice)
        .equal(1, traces);
}

#[test]
fn the_number_of_plans_is_bounded() {
    let lengths = (1..MAX_VARIANTS + 4).chain(1..MAX_VARIANTS + 4);
    let pairs: Vec<_> = lengths
        .map(|len| [random(1, &[len]), random(2, &[len])])
        .collect();
    case!("{} lengths, twice each, counting traces", MAX_VARIANTS + 3)
        .equal(MAX_VARIANTS, count_traces(&pairs, ""));
}
