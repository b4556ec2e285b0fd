//! A product whose factors hold infinities, which shows how a kernel pads its tiles.

use exercises::{Case, Symptom, random_f64};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::DeviceBuffer;
use minitorch_kernels::element::{Element, Scalar};
use minitorch_kernels::work::{Gemm, Matrix};

use crate::arrays::{Output, upload};
use crate::support::ready;

/// Checks, for each `[m, n, k]`, that both factors are padded with zeros along `k`. A zero in one
/// alone is not enough, since it may meet an infinity in the other.
#[track_caller]
pub fn check_infinities<T: Element>(
    module: &'static str,
    sizes: &[[usize; 3]],
    multiply: impl Fn(Gemm<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()>,
) {
    if !ready() {
        return;
    }
    for &[m, n, k] in sizes {
        let input = format!(
            "a of [{m}, {k}] and b of [{k}, {n}], all positive, \
             with row 0 of a and column 0 of b infinite"
        );
        let case = Case::new(module, input).advice_on(
            Symptom::WrongValue,
            "0 times infinity is NaN. Past the end of k, both factors must be 0.",
        );
        // From 1 to 5, so that the finite sums are exact even in a half.
        let positive = |seed, len| random_f64(seed, len).into_iter().map(|x| x.round() + 3.0);
        let mut a: Vec<_> = positive(1, m * k).collect();
        let mut b: Vec<_> = positive(2, k * n).collect();
        for i in 0..k {
            a[i] = f64::INFINITY;
            b[i * n] = f64::INFINITY;
        }
        let sum = |at: usize| (0..k).map(|i| a[at / n * k + i] * b[i * n + at % n]).sum();
        let expected: Vec<f64> = (0..m * n).map(sum).collect();

        let [a, b] = [a, b].map(|values| {
            let typed = values.into_iter().map(|x| Scalar::from(x).to::<T>());
            upload(&typed.collect::<Vec<_>>())
        });
        let row_major = |memory, row_stride| Matrix {
            memory,
            offset: 0,
            row_stride,
            col_stride: 1,
        };
        let mut out = Output::<T>::poisoned(m * n);
        case.ok(multiply(Gemm {
            m,
            n,
            k,
            a: row_major(&a, k),
            b: row_major(&b, n),
            c: out.dense(),
            accumulate: false,
        }));
        let got: Vec<f64> = out.read(&case).iter().map(|x| x.to_scalar().to()).collect();
        case.close(&expected, &got, 0.0);
    }
}
