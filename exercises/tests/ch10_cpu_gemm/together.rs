//! Whole kernels, through the entry point that the library calls.

use bytemuck::{cast_slice, cast_slice_mut};
use exercises::{case, random_f32};
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::matmul::View;
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::work::{Dense, Gemm, Matrix};

use crate::{TOLERANCE, exact_product};

fn matrix<T: Number>(view: View<'_, T>) -> Matrix<&[u8]> {
    let View {
        data,
        row_stride,
        column_stride: col_stride,
        ..
    } = view;
    Matrix {
        memory: cast_slice(data),
        offset: 0,
        row_stride,
        col_stride,
    }
}

/// Multiplies into a result that holds ones.
fn gemm<T: Number>(cpu: Cpu, a: View<T>, b: View<T>, accumulate: bool) -> Vec<T> {
    let [m, n, k] = [a.rows, b.columns, a.columns];
    let mut result = vec![T::ONE; m * n];
    let c = Dense {
        memory: cast_slice_mut(&mut result),
        dtype: T::DTYPE,
        offset: 0,
    };
    let work = Gemm {
        m,
        n,
        k,
        a: matrix(a),
        b: matrix(b),
        c,
        accumulate,
    };
    case!("[m, n, k] = [{m}, {n}, {k}]").ok(cpu.gemm(work));
    result
}

#[test]
fn transposed_strided_and_empty_factors() {
    let data = random_f32(1, 4000);
    let layouts = |rows, columns| {
        [[columns, 1], [1, rows], [2 * columns, 2], [0, 0]].map(|[row_stride, column_stride]| {
            View {
                data: &data[..],
                rows,
                columns,
                row_stride,
                column_stride,
            }
        })
    };
    for [m, n, k] in [
        [1, 1, 1],
        [0, 2, 3],
        [2, 0, 3],
        [2, 3, 0],
        [1, 35, 19],
        [17, 35, 18],
    ] {
        for (a, b) in layouts(m, k)
            .into_iter()
            .zip(layouts(k, n).into_iter().cycle().skip(1))
        {
            let expected = exact_product(a, b);
            let strides = [a, b].map(|view| [view.row_stride, view.column_stride]);
            for level in Level::available() {
                case!("[m, n, k] = [{m}, {n}, {k}] with strides {strides:?}, with {level}").close(
                    &expected,
                    &gemm(Cpu::new(level, 1), a, b, false),
                    TOLERANCE,
                );
            }
        }
    }
}

#[test]
fn other_types_and_accumulation() {
    let big = (1 << 53) + 1;
    let (integers, floats) = ([1_i64, 2, big, -4], [0.5, 2.0, 1e-9, -4.0]);
    for level in Level::available() {
        let (cpu, square) = (Cpu::new(level, 1), View::row_major(&integers, 2, 2));
        case!("1 + {integers:?} squared, with {level}").equal(
            vec![2 + 2 * big, -5, 1 - 3 * big, 17 + 2 * big],
            gemm(cpu, square, square, true),
        );
        let square = View::row_major(&floats, 2, 2);
        let expected = [1.25 + 2e-9, -6.0, 1.0 - 3.5e-9, 17.0 + 2e-9];
        case!("1 + {floats:?} squared, with {level}").close(
            &expected,
            &gemm(cpu, square, square, true),
            1e-15,
        );
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let [m, n, k] = [48, 128, 520];
    let (a, b) = (random_f32(2, m * k), random_f32(3, k * n));
    let (a, b) = (View::row_major(&a, m, k), View::row_major(&b, k, n));
    let [one, three] = [1, 3].map(|threads| gemm(Cpu::new(Level::current(), threads), a, b, false));
    let case = case!("[m, n, k] = [{m}, {n}, {k}]");
    case.close(
        &exact_product(a.block(m - 1..m, 0..k), b),
        &one[(m - 1) * n..],
        TOLERANCE,
    );
    case.require(
        one == three,
        "the same product from 1 and 3 threads",
        "different ones",
    );
}

#[test]
fn one_row_is_the_same_for_any_number_of_threads() {
    let [n, k] = [515, 387];
    let (a, b) = (random_f32(4, k), random_f32(5, k * n));
    let (a, plain) = (View::row_major(&a, 1, k), View::row_major(&b, k, n));
    for b in [
        plain,
        View {
            row_stride: 1,
            column_stride: k,
            ..plain
        },
    ] {
        let [one, three] = [1, 3].map(|count| gemm(Cpu::new(Level::current(), count), a, b, false));
        let case = case!(
            "a row times [{k}, {n}] whose rows are {} apart",
            b.row_stride
        );
        case.close(&exact_product(a, b), &three, TOLERANCE);
        case.require(
            one == three,
            "the same product from 1 and 3 threads",
            "different ones",
        );
    }
}

#[test]
fn a_few_rows_times_a_large_matrix() {
    let [m, n, k] = [7, 323, 931];
    let (a, b) = (random_f32(6, m * k), random_f32(7, k * n));
    let (a, plain) = (View::row_major(&a, m, k), View::row_major(&b, k, n));
    let transposed = View {
        row_stride: 1,
        column_stride: k,
        ..plain
    };
    for b in [
        plain,
        transposed,
        View {
            row_stride: 0,
            ..plain
        },
    ] {
        let case = case!(
            "1 + [{m}, {k}] times [{k}, {n}] whose rows are {} apart",
            b.row_stride
        );
        let [one, two] = [1, 2].map(|count| gemm(Cpu::new(Level::current(), count), a, b, true));
        let expected: Vec<_> = exact_product(a, b).iter().map(|sum| 1.0 + sum).collect();
        case.close(&expected, &two, TOLERANCE);
        case.require(
            one == two,
            "the same product from 1 and 2 threads",
            "different ones",
        );
    }
}

#[test]
fn a_tall_transposed_left_factor() {
    let [m, n, k] = [197, 110, 101];
    let (a, b) = (random_f32(8, m * k), random_f32(9, k * n));
    let a = View {
        row_stride: 1,
        column_stride: m,
        ..View::row_major(&a, m, k)
    };
    let b = View::row_major(&b, k, n);
    let product = gemm(Cpu::new(Level::current(), 2), a, b, false);
    case!("[m, n, k] = [{m}, {n}, {k}]").close(&exact_product(a, b), &product, TOLERANCE);
}
