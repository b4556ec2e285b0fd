//! Short ways to run `cuda::reduce`, and to compute what it should give.

use exercises::Case;
use minitorch_kernels::cuda;
use minitorch_kernels::element::Element;
use minitorch_kernels::work::{Dense, Reduce, ReduceOp};

use crate::arrays::{Output, upload};

/// Reduces `x`, which starts one element into its buffer, so that nothing is aligned by luck.
pub fn reduce<T: Element, U: Element>(
    case: &Case,
    op: ReduceOp,
    shape: [usize; 3],
    x: &[T],
) -> Vec<U> {
    reduce_at(case, op, shape, x, 1)
}

/// Reduces `x`, which starts `offset` elements into its buffer.
pub fn reduce_at<T: Element, U: Element>(
    case: &Case,
    op: ReduceOp,
    shape: [usize; 3],
    x: &[T],
    offset: usize,
) -> Vec<U> {
    let [outer, len, inner] = shape;
    let buffer = upload(&[&vec![T::from_scalar(0.into()); offset], x].concat());
    let input = Dense {
        memory: &buffer,
        dtype: T::DTYPE,
        offset,
    };
    let mut out = Output::poisoned(outer * inner);
    case.ok(cuda::reduce(Reduce {
        op,
        outer,
        len,
        inner,
        input,
        out: out.dense(),
    }));
    out.read(case)
}

/// Returns `f` of the elements that go into each result.
pub fn expect<T: Copy, U>(
    [outer, len, inner]: [usize; 3],
    x: &[T],
    f: impl Fn(Vec<T>) -> U,
) -> Vec<U> {
    let line = |r: usize| {
        (0..len)
            .map(|i| x[(r / inner * len + i) * inner + r % inner])
            .collect()
    };
    (0..outer * inner).map(|result| f(line(result))).collect()
}
