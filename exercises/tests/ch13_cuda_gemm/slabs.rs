//! These need no device: the addresses are invented, and no kernel runs.

use exercises::case;
use minitorch_kernels::cuda::{DeviceMatrix, Product};
use minitorch_kernels::{Error, ErrorKind};

const SLAB: usize = 1 << 19;
const MAX_BATCH: usize = 65_535;

/// Returns the slab of `[m, n]` that starts at `[product, row, column]`, for elements of `size`.
fn slab([product, row, column]: [usize; 3], [m, n]: [usize; 2], size: usize) -> Product {
    let matrix = |start: usize, strides: [usize; 3], row: usize, column: usize| DeviceMatrix {
        data: (start + size * (product * strides[0] + row * strides[1] + column * strides[2]))
            as u64,
        batch_stride: strides[0] as u64,
        row_stride: strides[1] as u64,
        col_stride: strides[2] as u64,
    };
    Product {
        a: matrix(1000, [11, 3, 2], row, 0),
        b: matrix(2000, [13, 5, 7], 0, column),
        c: matrix(3000, [1 << 42, 1 << 21, 1], row, column),
        k: 9,
        m: m as u32,
        n: n as u32,
        accumulate: 1,
    }
}

/// Checks the slabs, given the start and size of each piece of the batch, the rows and the columns.
#[track_caller]
fn check(pieces: [&[(usize, usize)]; 3], size: usize, advice: &str) {
    let sizes = pieces.map(|pieces| pieces.iter().map(|piece| piece.1).sum());
    let case = case!("[count, m, n] = {sizes:?}, with elements of {size} bytes").advice(advice);
    let mut expected = Vec::new();
    for &(product, count) in pieces[0] {
        for &(row, m) in pieces[1] {
            for &(column, n) in pieces[2] {
                expected.push((slab([product, row, column], [m, n], size), count as u32));
            }
        }
    }
    let mut got = Vec::new();
    case.ok(expected[0].0.cut(sizes, size, |slab, count| {
        got.push((slab, count));
        Ok(())
    }));
    let slabs = format!("{} slabs", expected.len());
    case.require(got.len() == expected.len(), slabs, got.len());
    got.sort_by_key(|(slab, _)| slab.c.data);
    for (expected, got) in expected.into_iter().zip(got) {
        case.equal(expected, got);
    }
}

const FEW: &[(usize, usize)] = &[(0, 3)];
const MANY: &[(usize, usize)] = &[(0, SLAB), (SLAB, 5)];
const BATCHES: &[(usize, usize)] = &[(0, MAX_BATCH), (MAX_BATCH, 2)];

#[test]
fn cuts_along_each_dimension() {
    check([FEW, &[(0, SLAB)], FEW], 4, "This is exactly one slab.");
    check(
        [FEW, MANY, FEW],
        4,
        "Further rows move `a` and `c`. An address counts bytes.",
    );
    check([FEW, FEW, MANY], 8, "Further columns move `b` and `c`.");
    check(
        [BATCHES, FEW, FEW],
        2,
        "Further products move all three matrices.",
    );
}

#[test]
fn cuts_along_all_at_once() {
    let more = &[(0, SLAB), (SLAB, SLAB), (2 * SLAB, 1)];
    check([BATCHES, more, MANY], 4, "Compute each slab from `self`.");
}

#[test]
fn takes_any_strides_if_k_is_zero() {
    let case = case!("k = 0, with the largest possible strides in a")
        .advice("Use `wrapping_mul` and `wrapping_add`.");
    let mut first = slab([0; 3], [SLAB, 3], 4);
    first.k = 0;
    first.a.row_stride = u64::MAX;
    first.a.batch_stride = u64::MAX;
    case.ok(first.cut([MAX_BATCH + 1, SLAB + 1, 3], 4, |_, _| Ok(())));
}

#[test]
fn stops_at_the_first_error() {
    let case = case!("two slabs, and a launch that fails").advice("Pass the error on with `?`.");
    let mut launches = 0;
    let result = slab([0; 3], [SLAB, 3], 4).cut([1, SLAB + 1, 3], 4, |_, _| {
        launches += 1;
        Err(Error::new(ErrorKind::Runtime, "no room".to_owned()))
    });
    case.refused(result, &["no room"]);
    case.equal(1, launches);
}
