use exercises::case;
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::reduction::Tree;
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::work::ReduceOp::{self, ArgMax, ArgMin};

fn check<T: Number, const WIDTH: usize>(
    op: ReduceOp,
    rows: &[[T; WIDTH]],
    expected: [i64; WIDTH],
    advice: &str,
) {
    let cpu = Cpu::new(Level::current(), 1);
    let mut got = [77; WIDTH];
    Tree { cpu, op }.locate(rows.as_flattened(), &mut got);
    case!("{op:?} of the rows {rows:?}, to an `out` of 77s")
        .advice(advice)
        .equal(expected, got);
}

#[test]
fn finds_the_row_of_each_extreme() {
    let advice = "A position is the number of a row, and each column has its own.";
    check(ArgMax, &[[-4_i64, 2]], [0, 0], advice);
    let rows = [[-4_i64, 2, 7], [-1, 9, 5], [-3, 1, 6], [-2, 7, 9]];
    check(ArgMax, &rows, [1, 1, 3], advice);
    check(ArgMin, &rows, [0, 2, 1], advice);
}

#[test]
fn a_single_column() {
    let advice = "The fast path is only for `ArgMax`.";
    let rows = [[3.0_f32], [8.0], [-1.0], [4.0]];
    check(ArgMax, &rows, [1], advice);
    check(ArgMin, &rows, [2], advice);
}

#[test]
fn ties() {
    let advice = "The position is that of the first of equal elements.";
    let low = f32::NEG_INFINITY;
    let rows = [
        [1.0, 5.0, low],
        [6.0, 2.0, low],
        [6.0, 5.0, low],
        [1.0, 2.0, low],
    ];
    check(ArgMax, &rows, [1, 0, 0], advice);
    check(ArgMin, &rows, [0, 1, 0], advice);
}

#[test]
fn nan() {
    let advice = "NaN equals nothing, not even itself. The first NaN in a column wins.";
    let nan = f32::NAN;
    let rows = [[9.0, nan, 1.0], [nan, 2.0, 3.0], [nan, nan, 0.0]];
    check(ArgMax, &rows, [1, 0, 1], advice);
    check(ArgMin, &rows, [1, 0, 2], advice);
    check(ArgMin, &[[1.0], [nan], [nan]], [1], advice);
}
