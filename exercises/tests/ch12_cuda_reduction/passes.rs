use exercises::{case, random_f32, random_f64};
use minitorch_kernels::cuda;
use minitorch_kernels::element::f16;
use minitorch_kernels::work::ReduceOp;

use crate::arrays::on_simulator;
use crate::one_pass::negative;
use crate::support::ready;
use crate::whole::{expect, reduce, reduce_at};

/// `[outer, len, inner]`: short and long rows, narrow and wide columns, in one pass and in two.
const SHAPES: [[usize; 3]; 10] = [
    [1, 1, 1],
    [0, 3, 2],
    [5, 10, 1],
    [2, 3, 5],
    [35, 70, 1],
    [3, 515, 1],
    [1, 37, 70],
    [2, 530, 33],
    [1, 8300, 2],
    [2, 16_500, 1],
];

#[test]
fn sums_along_any_dimension() {
    if !ready() {
        return;
    }
    for shape in SHAPES {
        let case = case!("the sum over the middle of {shape:?}")
            .advice("Keep a buffer until its reader has been queued.");
        let x = random_f64(1, shape.iter().product());
        let got: Vec<f64> = reduce(&case, ReduceOp::Sum, shape, &x);
        case.close(&expect(shape, &x, |line| line.iter().sum()), &got, 1e-11);
    }
}

#[test]
fn an_empty_line_is_one_chunk() {
    if !ready() {
        return;
    }
    let case = case!("the sum over the middle of [2, 0, 3]")
        .advice("An empty line is one chunk, so that a kernel stores its sum.");
    let got = reduce::<f64, f64>(&case, ReduceOp::Sum, [2, 0, 3], &[]);
    case.close(&[0.0; 6], &got, 0.0);
}

#[test]
fn argmax_finds_the_first_nan_or_the_first_largest() {
    if !ready() {
        return;
    }
    for shape in SHAPES {
        let case = case!("the argmax over the middle of {shape:?}, with ties and two NaNs")
            .advice("A state takes STATE_BYTES. Are `is_first` and `is_last` right in each pass?");
        let mut x = random_f32(1, shape.iter().product());
        x.iter_mut().for_each(|x| *x = (*x * 50.0).round());
        x.iter_mut()
            .rev()
            .step_by(3 * shape[2])
            .skip(1)
            .take(2)
            .for_each(|x| *x = f32::NAN);
        let expected = expect(shape, &x, |line| {
            let largest = line.iter().copied().fold(f32::MIN, f32::max);
            let first_nan = line.iter().position(|x| x.is_nan());
            first_nan
                .or(line.iter().position(|&x| x == largest))
                .unwrap() as i64
        });
        case.equal(expected, reduce(&case, ReduceOp::ArgMax, shape, &x));
    }
}

#[test]
fn halves_leave_states_of_float32() {
    if !ready() {
        return;
    }
    let shape = [1, 520, 17];
    let case = case!("the sum over the middle of {shape:?}, in float16")
        .advice("Only the first pass reads the input's dtype.");
    let x = negative(shape.iter().product());
    let halves: Vec<_> = x.iter().copied().map(f16::from_f64).collect();
    let got: Vec<f32> = reduce(&case, ReduceOp::Sum, shape, &halves);
    case.close(&expect(shape, &x, |line| line.iter().sum()), &got, 0.0);
}

#[test]
fn loads_vectors_only_where_they_are_aligned() {
    if !on_simulator() {
        return;
    }
    let columns = ["reduce_columns", "reduce_lines"];
    let lines = ["reduce_lines"; 2];
    for (inner, offset, expected) in [(64, 2, columns), (64, 1, lines), (65, 0, lines)] {
        let shape = [1, 1024, inner];
        let case = case!("the kernels that sum {shape:?} in float64, from element {offset} on")
            .advice("Vectors need an aligned address, and a whole number of them in `inner`.");
        let x = negative(1024 * inner);
        let launches = case.ok(cuda::count_launches(|| {
            let got: Vec<f64> = reduce_at(&case, ReduceOp::Sum, shape, &x, offset);
            case.close(&expect(shape, &x, |line| line.iter().sum()), &got, 0.0);
            Ok(())
        }));
        let names = launches.iter().filter_map(|it| it.kernel.split('<').next());
        case.equal(expected.to_vec(), names.collect());
    }
}
