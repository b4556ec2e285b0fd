//! What every rung is tested with.

use std::fmt;

use exercises::{Case, Symptom, random_f64};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{Counts, DeviceBuffer, GemmRung};
use minitorch_kernels::element::{DType, Element, Scalar};
use minitorch_kernels::work::{Gemm, Matrix};

use crate::arrays::{MARGIN, Output, counts, upload};
use crate::support::ready;

/// One product to try.
#[derive(Clone, Copy)]
pub struct Product {
    sizes: [usize; 3],
    /// The row and column strides of `a`, then of `b`.
    strides: [[usize; 2]; 2],
    accumulate: bool,
}

pub const fn product(m: usize, n: usize, k: usize) -> Product {
    Product {
        sizes: [m, n, k],
        strides: [[k, 1], [n, 1]],
        accumulate: false,
    }
}

/// For the rungs that take anything: on both sides of each tile's size, smallest first.
pub const ANY: [Product; 9] = [
    product(1, 1, 1),
    product(2, 3, 4),
    product(3, 2, 0),
    product(2, 3, 4).accumulating(),
    product(3, 5, 7).with_strides([1, 3], [1, 7]),
    product(5, 4, 3).with_strides([7, 2], [0, 3]),
    product(3, 5, 70),
    product(70, 33, 17),
    product(31, 67, 35),
];

/// For the rungs that load vectors.
pub const ALIGNED: [Product; 7] = [
    product(1, 4, 4),
    product(3, 8, 0),
    product(3, 8, 12).accumulating(),
    product(5, 4, 8).with_strides([12, 1], [8, 1]),
    product(9, 12, 44),
    product(131, 20, 12),
    product(128, 132, 20),
];

/// Sizes `[m, n, k]` that every rung takes, and whose `k` ends inside a tile.
pub const RAGGED: [[usize; 3]; 2] = [[2, 4, 4], [3, 8, 36]];

/// Checks a rung on each of `products`, for the exercise whose tests are in `module`.
#[track_caller]
pub fn check_rung(
    module: &'static str,
    rung: GemmRung,
    products: &[Product],
    advice: &[(Symptom, &'static str)],
) {
    if !ready() {
        return;
    }
    for product in products {
        let mut case = Case::new(module, product.to_string());
        for &(symptom, advice) in advice {
            case = case.advice_on(symptom, advice);
        }
        product.check::<f32>(&case, |work| rung.run(work));
    }
}

/// Checks that a rung that is a template keeps all the digits of `float64`.
#[track_caller]
pub fn check_float64(module: &'static str, rung: GemmRung) {
    if !ready() {
        return;
    }
    let product = product(2, 3, 4);
    let case = Case::new(module, format!("{product}, in float64"))
        .advice("`T` may be `double`. Is a sum or a tile declared as `float`?");
    product.check::<f64>(&case, |work| rung.run(work));
}

type Work<'a> = Gemm<&'a DeviceBuffer, &'a mut DeviceBuffer>;

impl Product {
    pub const fn with_strides(self, a: [usize; 2], b: [usize; 2]) -> Self {
        Self {
            strides: [a, b],
            ..self
        }
    }

    pub const fn accumulating(self) -> Self {
        Self {
            accumulate: true,
            ..self
        }
    }

    /// Checks what `multiply` computes. The factors are whole numbers, so that any order of
    /// addition is exact; but `a`'s have 12 bits, one more than TF32 or a half would keep. In
    /// `float64` they have more than a `float` would.
    #[track_caller]
    pub fn check<T: Element>(self, case: &Case, multiply: impl FnOnce(Work) -> Result<()>) {
        let Self {
            sizes: [m, n, k],
            strides: [sa, sb],
            accumulate,
        } = self;
        let whole = |seed, len, scale: f64| -> Vec<f64> {
            random_f64(seed, len)
                .iter()
                .map(|x| (x * scale).round())
                .collect()
        };
        let len = |rows: usize, cols: usize, [down, across]: [usize; 2]| match rows * cols {
            0 => 0,
            _ => (rows - 1) * down + (cols - 1) * across + 1,
        };
        let scale = if T::DTYPE == DType::F64 { 1e10 } else { 2000.0 };
        let a = whole(1, len(m, k, sa), scale);
        let b = whole(2, len(k, n, sb), 5.0);
        let mut expected = whole(3, m * n, if accumulate { 100.0 } else { 0.0 });
        let typed =
            |values: &[f64]| -> Vec<T> { values.iter().map(|&x| Scalar::from(x).to()).collect() };

        let mut out = Output::<T>::poisoned(m * n);
        if accumulate {
            let before: Vec<_> = typed(&expected).into_iter().map(T::store).collect();
            out.buffer
                .write(MARGIN * T::DTYPE.size(), bytemuck::cast_slice(&before))
                .unwrap();
        }
        for (at, sum) in expected.iter_mut().enumerate() {
            let term = |i| a[at / n * sa[0] + i * sa[1]] * b[i * sb[0] + at % n * sb[1]];
            *sum += (0..k).map(term).sum::<f64>();
        }

        let buffers = [upload(&typed(&a)), upload(&typed(&b))];
        let [a, b] = [0, 1].map(|i| {
            let [row_stride, col_stride] = self.strides[i];
            Matrix {
                memory: &buffers[i],
                offset: 0,
                row_stride,
                col_stride,
            }
        });
        case.ok(multiply(Gemm {
            m,
            n,
            k,
            a,
            b,
            c: out.dense(),
            accumulate,
        }));
        let got: Vec<f64> = out
            .read(case)
            .into_iter()
            .map(|x| x.to_scalar().to())
            .collect();
        case.close(&expected, &got, 0.0);
    }

    /// Checks a rung in `float32`, and returns its counts.
    #[track_caller]
    pub fn count(self, case: &Case, rung: GemmRung) -> Counts {
        let mut counted = None;
        self.check::<f32>(case, |work| {
            counted = Some(counts(case, || rung.run(work)));
            Ok(())
        });
        counted.unwrap()
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            sizes: [m, n, k],
            strides: [a, b],
            accumulate,
            ..
        } = self;
        let sign = if *accumulate { "+=" } else { "=" };
        write!(
            f,
            "c {sign} a @ b, with a of [{m}, {k}] and b of [{k}, {n}], strides {a:?} and {b:?}"
        )
    }
}
