//! Your pieces, under the kernels that came with the chapter.

use exercises::{case, random_f32, random_f64};
use minitorch_kernels::ErrorKind;
use minitorch_kernels::cuda::{self, DeviceBuffer};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{Distribution, MapOp};

use crate::arrays::{Output, upload};
use crate::elementwise::{map_into, map_slices, positions, view};
use crate::support::ready;
use crate::uniform::draw;

#[test]
fn a_transpose_is_copied_exactly() {
    if !ready() {
        return;
    }
    for (sizes, strides) in [([70, 33, 1], [35, 1, 0]), ([17, 3, 65], [200, 65, 1])] {
        let case = case!("a copy of sizes {sizes:?} and strides {strides:?}");
        let at = positions(&sizes, &strides, 5);
        let values = random_f32(1, at.iter().max().unwrap() + 1);
        let (buffer, mut out) = (upload(&values), Output::<f32>::poisoned(at.len()));
        case.ok(map_into(
            &mut out,
            MapOp::Copy,
            &sizes,
            &[view(&buffer, F32, 5, &strides)],
        ));
        let expected: Vec<_> = at.iter().map(|&at| f64::from(values[at])).collect();
        case.close(&expected, &out.read(&case), 0.0);
    }
}

#[test]
fn exp_matches_the_host() {
    if !ready() {
        return;
    }
    let (case, x) = (case!("exp of 100 numbers"), random_f64(1, 100));
    let expected: Vec<_> = x.iter().map(|x| x.exp()).collect();
    case.close(
        &expected,
        &map_slices::<f64, f64>(&case, MapOp::Exp, &[&x]),
        1e-14,
    );
}

#[test]
fn the_operators_call_your_relu() {
    if !ready() {
        return;
    }
    let case = case!("the gradient of relu at [1.5, -2], for a gradient of [3, 4]");
    let op = MapOp::ThresholdBackward(0.0.into());
    let got = map_slices::<f32, f32>(&case, op, &[&[1.5, -2.0], &[3.0, 4.0]]);
    case.close(&[3.0, 0.0], &got, 0.0);
}

#[test]
fn normal_numbers_follow_the_seed() {
    if !ready() {
        return;
    }
    let case = case!("draws with mean 3 and deviation 2");
    let normal = || {
        draw::<f32>(
            &case,
            Distribution::Normal {
                mean: 3.0,
                std: 2.0,
            },
        )
    };
    cuda::manual_seed(7);
    let (first, second) = (normal(), normal());
    let repeats = first.iter().filter(|value| second.contains(value)).count();
    case.require(
        repeats < 20,
        "new numbers from a second draw",
        format!("{repeats} repeats"),
    );
    cuda::manual_seed(7);
    case.close(&first, &normal(), 0.0);

    let moment = |power| {
        first
            .iter()
            .map(|x| ((x - 3.0) / 2.0).powi(power))
            .sum::<f64>()
            / 4001.0
    };
    case.close(&[0.0, 1.0, 3.0], &[moment(1), moment(2), moment(4)], 0.2);
}

#[test]
fn mistakes_are_errors() {
    if !ready() {
        return;
    }
    let case = case!("a buffer of 2^60 bytes");
    let error = case.refused(DeviceBuffer::new(0, 1 << 60), &["out of memory"]);
    case.equal(ErrorKind::OutOfMemory, error.kind());
    case!("device 99").refused(DeviceBuffer::new(99, 4), &["cuda:99"]);

    let (buffer, mut out) = (upload(&[1f32; 4]), Output::<f32>::poisoned(4));
    let result = map_into(&mut out, MapOp::Neg, &[4], &[view(&buffer, F32, 0, &[2])]);
    case!("a stride that leaves the buffer").refused(result, &["strides [2]"]);
}
