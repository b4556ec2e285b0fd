//! Your pieces, under the kernels that came with the chapter.

use exercises::{AWKWARD_LENGTHS, case, random_f32, random_f64};
use minitorch_kernels::ErrorKind;
use minitorch_kernels::cuda::{self, DeviceBuffer};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{Distribution, Input, MapOp};

use crate::arrays::{Output, at_most, counts, on_simulator, upload};
use crate::elementwise::{map_into, map_slices, positions, view};
use crate::support::ready;
use crate::uniform::draw;

#[test]
fn vectors_handle_tails_and_misaligned_starts() {
    if !ready() {
        return;
    }
    for (&n, offset) in AWKWARD_LENGTHS
        .iter()
        .zip([0, 0, 1, 4, 3].into_iter().cycle())
    {
        let case = case!("out = a + 3, then out -= a / 2, for {n} elements at offset {offset}");
        let a = random_f32(1, offset + n);
        let (buffer, mut out) = (upload(&a), Output::<f32>::poisoned(n));
        let input = view(&buffer, F32, offset, &[1]);
        case.ok(map_into(
            &mut out,
            MapOp::Add(1.into()),
            &[n],
            &[input, Input::Scalar(3.into())],
        ));
        case.ok(map_into(
            &mut out,
            MapOp::Add((-0.5).into()),
            &[n],
            &[Input::Output, input],
        ));
        let expected: Vec<_> = a[offset..]
            .iter()
            .map(|&a| f64::from(a) / 2.0 + 3.0)
            .collect();
        case.close(&expected, &out.read(&case), 1e-6);
    }
}

#[test]
fn a_column_and_a_row_broadcast() {
    if !ready() {
        return;
    }
    for (columns, rows) in [(2, 3), (8, 5), (37, 41)] {
        let case = case!("a column of {rows} plus a row of {columns}");
        let (column, row) = (random_f32(1, rows), random_f32(2, columns));
        let (a, b, mut out) = (
            upload(&column),
            upload(&row),
            Output::<f32>::poisoned(rows * columns),
        );
        let inputs = [view(&a, F32, 0, &[0, 1]), view(&b, F32, 0, &[1, 0])];
        case.ok(map_into(
            &mut out,
            MapOp::Add(1.into()),
            &[columns, rows],
            &inputs,
        ));
        let sums = column
            .iter()
            .flat_map(|&a| row.iter().map(move |&b| f64::from(a + b)));
        case.close(&sums.collect::<Vec<_>>(), &out.read(&case), 0.0);
    }
}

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
fn the_fast_paths_waste_no_sector() {
    if !on_simulator() {
        return;
    }
    let (buffer, mut out) = (upload(&random_f32(1, 4096)), Output::<f32>::poisoned(4096));
    for strides in [[1, 64], [64, 1]] {
        let case = case!("a copy of 64 by 64 with strides {strides:?}");
        let input = [view(&buffer, F32, 0, &strides)];
        let counts = counts(&case, || map_into(&mut out, MapOp::Copy, &[64, 64], &input));
        let sectors = counts.global_loads.sectors + counts.global_stores.sectors;
        at_most(&case, "sectors", 2.0 * 4096.0 / 8.0, sectors as f64);
        at_most(
            &case,
            "bank conflicts",
            0.0,
            counts.shared_loads.bank_conflicts as f64,
        );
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
