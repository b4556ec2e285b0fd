use exercises::{AWKWARD_LENGTHS, Symptom, case, random_f32};
use minitorch_kernels::cuda;
use minitorch_kernels::element::DType::{F16, F32};
use minitorch_kernels::element::f16;
use minitorch_kernels::work::{Input, Map, MapOp, Strided};

use crate::arrays::{MARGIN, Output, at_most, counts, on_simulator, upload};
use crate::elementwise::{map_into, view};
use crate::support::ready;

#[test]
fn handles_tails_and_misaligned_starts() {
    if !ready() {
        return;
    }
    for (&n, offset) in AWKWARD_LENGTHS
        .iter()
        .zip([0, 0, 1, 4, 3].into_iter().cycle())
    {
        let case = case!("out = a + 3, then out -= a / 2, for {n} elements at offset {offset}")
            .advice(
                "A row's last thread may have fewer than SIZE columns, or an unaligned address.",
            )
            .advice_on(
                Symptom::WrongValue,
                "An input whose `data` is null is a constant.",
            );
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
        let case = case!("a column of {rows} plus a row of {columns}").advice(
            "Along a row, an input's stride may be 0. Its elements are then no neighbours.",
        );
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
fn converts_three_inputs_and_skips_the_gaps_between_rows() {
    if !ready() {
        return;
    }
    let case = case!("a + 2 * b * c in float16, for 3 rows of 19 that start 20 elements apart")
        .advice("There are `Op::ARITY` inputs, and SIZE depends on `Stored`, not on `T`.");
    // Small whole numbers, so that the results are exact.
    let values = [1, 2, 3].map(|seed| {
        let whole = |x: &f32| f16::from_f32((x * 5.0).round());
        random_f32(seed, 59).iter().map(whole).collect::<Vec<_>>()
    });
    let buffers = values.each_ref().map(|values| upload(values));
    let mut output = Output::<f16>::poisoned(59);
    case.ok(cuda::map(Map {
        op: MapOp::AddCMul(2.into()),
        compute: F32,
        sizes: &[19, 3],
        inputs: &buffers.each_ref().map(|it| view(it, F16, 0, &[1, 20])),
        out: Strided {
            memory: &mut output.buffer,
            dtype: F16,
            offset: MARGIN,
            strides: &[1, 20],
        },
    }));
    let mut expected = vec![f64::NAN; 59];
    for at in (0..59).filter(|at| at % 20 < 19) {
        let [a, b, c] = values.each_ref().map(|values| values[at].to_f64());
        expected[at] = a + 2.0 * b * c;
    }
    case.close(&expected, &output.read(&case), 0.0);
}

#[test]
fn moves_whole_vectors() {
    if !on_simulator() {
        return;
    }
    let case = case!("a + a, for 1024 aligned floats")
        .advice("Use `load_vector` and `store_vector` wherever `is_vector` allows them.");
    let buffer = upload(&random_f32(1, 1024));
    let mut out = Output::<f32>::poisoned(1024);
    let inputs = [view(&buffer, F32, 0, &[1]); 2];
    let add = MapOp::Add(1.into());
    let counts = counts(&case, || map_into(&mut out, add, &[1024], &inputs));
    at_most(
        &case,
        "loads by warps",
        16.0,
        counts.global_loads.requests as f64,
    );
    let sectors = counts.global_loads.sectors + counts.global_stores.sectors;
    at_most(&case, "sectors", 3.0 * 1024.0 / 8.0, sectors as f64);
    at_most(
        &case,
        "stores by warps",
        8.0,
        counts.global_stores.requests as f64,
    );
}
