use exercises::case;
use minitorch_kernels::cuda::pass::PassKernel::{self, Columns, Lines, Rows};
use minitorch_kernels::cuda::pass::Shape;

#[track_caller]
fn check(advice: &str, rows: &[([usize; 3], PassKernel, usize)]) {
    for &([len, inner, vector], kernel, sharers) in rows {
        let case = case!("len = {len}, inner = {inner} and vector = {vector}").advice(advice);
        case.equal(Shape { kernel, sharers }, Shape::choose(len, inner, vector));
    }
}

#[test]
fn a_short_row_has_a_few_sharers() {
    check(
        "Divide by 8 and round up, then round up to a power of two. A short row has at most 8.",
        &[
            ([0, 1, 1], Lines, 1),
            ([8, 1, 1], Lines, 1),
            ([9, 1, 1], Lines, 2),
            ([17, 1, 1], Lines, 4),
            ([511, 1, 1], Lines, 8),
        ],
    );
}

#[test]
fn a_long_row_has_a_block() {
    check(
        "A row is long from LONG_ROW on, and has at most MAX_THREADS sharers.",
        &[
            ([512, 1, 1], Rows, 64),
            ([513, 1, 1], Rows, 128),
            ([1 << 20, 1, 1], Rows, 256),
        ],
    );
}

#[test]
fn columns_keep_threads_along_x() {
    check(
        "The sharers times the threads along x are 256, so both are powers of two.",
        &[
            ([9, 2, 1], Lines, 2),
            ([5000, 2, 1], Lines, 128),
            ([5000, 5, 1], Lines, 32),
            ([5000, 32, 1], Lines, 8),
            ([5000, 1000, 1], Lines, 8),
        ],
    );
}

#[test]
fn vectors_need_enough_elements() {
    check(
        "In `Columns`, a thread along x takes a whole vector of lines.",
        &[
            ([2047, 32, 4], Lines, 8),
            ([2048, 32, 4], Columns(4), 32),
            ([9000, 24, 8], Columns(8), 64),
            ([40_000, 2, 2], Columns(2), 256),
            ([100, 4000, 4], Columns(4), 8),
            ([10, 40_000, 4], Columns(4), 2),
        ],
    );
}
