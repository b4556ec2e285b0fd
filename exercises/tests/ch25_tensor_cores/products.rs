//! What every rung is tested with.

use std::fmt;

use exercises::{Case, Symptom, random_f64};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, Counts, DeviceBuffer, TensorRung};
use minitorch_kernels::element::{Element, Scalar, bf16, f16};
use minitorch_kernels::work::{Batch, Gemm, Matrix};

use crate::arrays::{MARGIN, Output, counts, upload};
use crate::support::ready;

/// One product to try, or a batch of them.
#[derive(Clone, Copy)]
pub struct Product {
    sizes: [usize; 3],
    /// The row and column strides of `a`, then of `b`.
    strides: [[usize; 2]; 2],
    /// Of both factors.
    offset: usize,
    batch: Batch,
    accumulate: bool,
}

pub const fn product(m: usize, n: usize, k: usize) -> Product {
    let strides = [[k, 1], [n, 1]];
    Product {
        sizes: [m, n, k],
        strides,
        offset: 0,
        batch: Batch::ONE,
        accumulate: false,
    }
}

/// Checks a rung in `float16` on each of `products`, for the exercise whose tests are in `module`.
#[track_caller]
pub fn check_rung(
    module: &'static str,
    rung: TensorRung,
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
        product.check::<f16>(&case, |work, batch| rung.run_batch(work, batch));
    }
}

/// Checks a rung in `bfloat16`, if the device has that.
#[track_caller]
pub fn check_bfloat16(module: &'static str, rung: TensorRung, product: Product) {
    if !ready() {
        return;
    }
    if !rung.runs_on(cuda::current_device(), bf16::DTYPE).unwrap() {
        return exercises::skip("this GPU's tensor cores have no bfloat16");
    }
    let case = Case::new(module, format!("bfloat16, {product}"))
        .advice("The matrix instruction takes the format as its template argument.");
    product.check::<bf16>(&case, |work, batch| rung.run_batch(work, batch));
}

type Work<'a> = Gemm<&'a DeviceBuffer, &'a mut DeviceBuffer>;

impl Product {
    pub const fn with_strides(self, a: [usize; 2], b: [usize; 2]) -> Self {
        Self {
            strides: [a, b],
            ..self
        }
    }

    /// Stores `a`, `b` or both column by column.
    pub const fn transposing(self, a: bool, b: bool) -> Self {
        let [m, n, k] = self.sizes;
        self.with_strides(
            if a { [1, m] } else { [k, 1] },
            if b { [1, k] } else { [n, 1] },
        )
    }

    pub const fn at_offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub const fn batched(self, count: usize, a_stride: usize, b_stride: usize) -> Self {
        Self {
            batch: Batch {
                count,
                a_stride,
                b_stride,
            },
            ..self
        }
    }

    pub const fn accumulating(self) -> Self {
        Self {
            accumulate: true,
            ..self
        }
    }

    /// Checks what `multiply` computes. The factors are whole numbers whose sums are exact in
    /// `float32`, in any order, but not in a half. So the result must be the true one, rounded once.
    #[track_caller]
    pub fn check<T: Element>(self, case: &Case, multiply: impl FnOnce(Work, Batch) -> Result<()>) {
        let Self {
            sizes: [m, n, k],
            strides: [sa, sb],
            offset,
            batch,
            accumulate,
        } = self;
        let whole = |seed, len, scale: f64| -> Vec<f64> {
            random_f64(seed, len)
                .iter()
                .map(|x| (x * scale).round())
                .collect()
        };
        // What lies between a factor's elements is NaN, which not even a zero can cancel.
        let factor = |seed, [rows, cols]: [usize; 2], [down, across]: [usize; 2], step: usize| {
            let places = (0..batch.count * rows * cols).map(|i| {
                offset + i / (rows * cols) * step + i / cols % rows * down + i % cols * across
            });
            let mut memory = vec![f64::NAN; places.clone().max().map_or(offset, |last| last + 1)];
            let values = whole(seed, memory.len(), 30.0);
            places.for_each(|at| memory[at] = values[at]);
            memory
        };
        let a = factor(1, [m, k], sa, batch.a_stride);
        let b = factor(2, [k, n], sb, batch.b_stride);
        let mut sums = whole(3, batch.count * m * n, if accumulate { 100.0 } else { 0.0 });
        let typed =
            |values: &[f64]| -> Vec<T> { values.iter().map(|&x| Scalar::from(x).to()).collect() };
        let wide =
            |values: Vec<T>| -> Vec<f64> { values.iter().map(|x| x.to_scalar().to()).collect() };

        let mut out = Output::<T>::poisoned(sums.len());
        if accumulate {
            let before: Vec<_> = typed(&sums).into_iter().map(T::store).collect();
            out.buffer
                .write(MARGIN * T::DTYPE.size(), bytemuck::cast_slice(&before))
                .unwrap();
        }
        for (at, sum) in sums.iter_mut().enumerate() {
            let row = offset + at / (m * n) * batch.a_stride + at / n % m * sa[0];
            let col = offset + at / (m * n) * batch.b_stride + at % n * sb[1];
            *sum += (0..k)
                .map(|i| a[row + i * sa[1]] * b[col + i * sb[0]])
                .sum::<f64>();
        }

        let buffers = [upload(&typed(&a)), upload(&typed(&b))];
        let [a, b] = [0, 1].map(|i| {
            let [row_stride, col_stride] = self.strides[i];
            Matrix {
                memory: &buffers[i],
                offset,
                row_stride,
                col_stride,
            }
        });
        case.ok(multiply(
            Gemm {
                m,
                n,
                k,
                a,
                b,
                c: out.dense(),
                accumulate,
            },
            batch,
        ));
        case.close(&wide(typed(&sums)), &wide(out.read(case)), 0.0);
    }

    /// Checks a rung in `float16`, and returns its counts.
    #[track_caller]
    pub fn count(self, case: &Case, rung: TensorRung) -> Counts {
        let mut counted = None;
        self.check::<f16>(case, |work, batch| {
            counted = Some(counts(case, || rung.run_batch(work, batch)));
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
            offset,
            batch,
            accumulate,
            ..
        } = *self;
        let sign = if accumulate { "+=" } else { "=" };
        write!(
            f,
            "c {sign} a @ b, with a of [{m}, {k}] and b of [{k}, {n}]"
        )?;
        write!(f, ", strides {a:?} and {b:?}")?;
        if offset > 0 {
            write!(f, ", from element {offset} on")?;
        }
        if batch.count != 1 {
            write!(f, ", in {batch:?}")?;
        }
        Ok(())
    }
}
