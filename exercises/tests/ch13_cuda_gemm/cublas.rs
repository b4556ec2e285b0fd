//! These need no GPU: they carry the call out on the host, by BLAS's rules.

use exercises::{case, random_f64};
use minitorch_kernels::cuda::{BlasCall, BlasOperand, Factor};

fn check([m, n, k]: [usize; 3], a: [usize; 2], b: [usize; 2]) {
    let case = case!("a of [{m}, {k}] with strides {a:?}, and b of [{k}, {n}] with strides {b:?}")
        .advice("See \"cuBLAS and the row-major trick\" in chapter 13.");
    let (x, y) = (random_f64(1, 200), random_f64(2, 200));
    let term = |at: usize, i: usize| x[at / n * a[0] + i * a[1]] * y[i * b[0] + at % n * b[1]];
    let expected: Vec<f64> = (0..m * n)
        .map(|at| (0..k).map(|i| term(at, i)).sum())
        .collect();

    let Some(call) = BlasCall::for_row_major([m, n, k], a, b) else {
        case.fail("a call", "None")
    };
    let BlasCall {
        sizes: [rows, columns, depth],
        operands: [left, right],
    } = call;
    for (operand, rows, columns) in [(left, rows, depth), (right, depth, columns)] {
        let least = if operand.transposed { columns } else { rows };
        let expected = format!("a leading dimension of at least {least}");
        case.require(operand.leading >= least, expected, format!("{operand:?}"));
    }
    let read = |BlasOperand {
                    factor,
                    transposed,
                    leading,
                },
                i: usize,
                j: usize| {
        let memory = if factor == Factor::A { &x } else { &y };
        let at = if transposed {
            j + i * leading
        } else {
            i + j * leading
        };
        memory.get(at).copied().unwrap_or(f64::NAN)
    };
    let term = |at: usize, i: usize| read(left, at % rows, i) * read(right, i, at / rows);
    let got = (0..rows * columns).map(|at| (0..depth).map(|i| term(at, i)).sum());
    case.close(&expected, &got.collect::<Vec<f64>>(), 1e-12);
}

#[test]
fn takes_row_major_transposed_and_padded_factors() {
    for a in [[4, 1], [1, 2], [9, 1], [1, 7]] {
        for b in [[3, 1], [1, 4], [8, 1], [1, 6]] {
            check([2, 3, 4], a, b);
        }
    }
}

#[test]
fn ignores_the_stride_of_a_dimension_of_size_one() {
    check([1, 3, 4], [1, 1], [3, 1]);
    check([1, 3, 4], [0, 5], [3, 1]);
    check([2, 1, 4], [4, 1], [3, 7]);
    check([2, 3, 1], [1, 0], [0, 1]);
    check([1, 1, 1], [0, 0], [5, 5]);
}

#[test]
fn declines_what_blas_cannot_describe() {
    for (a, b) in [
        ([8, 2], [3, 1]),
        ([4, 1], [6, 2]),
        ([0, 1], [3, 1]),
        ([4, 1], [1, 3]),
    ] {
        case!("a of [2, 4] with strides {a:?}, and b of [4, 3] with strides {b:?}")
            .advice("BLAS needs a stride of 1, and lines that do not overlap.")
            .equal(None, BlasCall::for_row_major([2, 3, 4], a, b));
    }
}
