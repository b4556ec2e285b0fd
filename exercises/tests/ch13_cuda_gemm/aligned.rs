use exercises::case;
use minitorch_kernels::cuda::GemmRung;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::Batch;

use crate::descriptions::{Work, describe};
use crate::support::ready;

type Change = fn(&mut Work, &mut Batch, usize);

#[track_caller]
fn check(what: &str, change: Change, number: usize, expected: bool, advice: &str) {
    let case = case!("3 row-major products of [5, 8] by [8, 12], but with {what} = {number}");
    let mut batch = Batch {
        count: 3,
        a_stride: 40,
        b_stride: 96,
    };
    let got = describe([5, 12, 8], |work| {
        change(work, &mut batch, number);
        GemmRung::lies_in_vectors(work, batch)
    });
    case.advice(advice).equal(expected, got);
}

#[test]
fn every_row_starts_and_ends_with_a_vector() {
    if !ready() {
        return;
    }
    let changes: [(&str, Change); 9] = [
        ("n", |work, _, to| work.n = to),
        ("k", |work, _, to| work.k = to),
        ("a.offset", |work, _, to| work.a.offset = to),
        ("b.offset", |work, _, to| work.b.offset = to),
        ("c.offset", |work, _, to| work.c.offset = to),
        ("a.row_stride", |work, _, to| work.a.row_stride = to),
        ("b.row_stride", |work, _, to| work.b.row_stride = to),
        ("batch.a_stride", |_, batch, to| batch.a_stride = to),
        ("batch.b_stride", |_, batch, to| batch.b_stride = to),
    ];
    for (what, change) in changes {
        for number in [4, 0, 20] {
            let advice = "These numbers count elements, and a vector has 4. `m` may be anything.";
            check(what, change, number, true, advice);
        }
        for number in [1, 6] {
            let advice = "Then some row starts or ends inside a vector.";
            check(what, change, number, false, advice);
        }
    }
}

#[test]
fn a_row_is_contiguous_float32() {
    if !ready() {
        return;
    }
    let advice = "The elements of a vector are neighbours.";
    for to in [0, 4] {
        check(
            "a.col_stride",
            |work, _, to| work.a.col_stride = to,
            to,
            false,
            advice,
        );
        check(
            "b.col_stride",
            |work, _, to| work.b.col_stride = to,
            to,
            false,
            advice,
        );
    }
    let widen: Change = |work, _, _| work.c.dtype = DType::F64;
    check("bits in a float", widen, 64, false, "Look at `c.dtype`.");
}
