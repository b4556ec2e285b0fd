use exercises::case;
use minitorch_kernels::cuda::Grid;
use minitorch_kernels::cuda::pass::PassKernel::{Columns, Lines, Rows};
use minitorch_kernels::cuda::pass::Shape;

use crate::one_pass::pass;

#[test]
fn covers_each_chunk_of_each_line() {
    let on_axes = "Whatever is contiguous in memory lies along x.";
    let on_chunks = "Round up for one chunk, and only then multiply by the chunks.";
    let on_vectors = "Each thread along x takes a vector of lines.";
    for (kernel, sharers, [outer, inner], chunks, blocks, [x, y], advice) in [
        (Rows, 64, [5, 1], 1, 5, [64, 1], "A block takes one line."),
        (
            Rows,
            256,
            [5, 1],
            3,
            15,
            [256, 1],
            "Each chunk has its own blocks.",
        ),
        (Lines, 8, [32, 1], 1, 1, [8, 32], on_axes),
        (Lines, 4, [3, 5], 1, 1, [64, 4], on_axes),
        (Lines, 8, [33, 1], 1, 2, [8, 32], "Round up."),
        (Lines, 8, [3, 11], 5, 10, [32, 8], on_chunks),
        (Columns(4), 8, [2, 64], 1, 1, [32, 8], on_vectors),
        (Columns(8), 32, [3, 48], 2, 6, [8, 32], on_vectors),
    ] {
        let shape = Shape { kernel, sharers };
        let case = case!("{shape:?}, outer = {outer}, inner = {inner} and {chunks} chunks");
        let case = case.advice(advice);
        let expected = Grid {
            blocks: [blocks, 1, 1],
            threads: [x, y, 1],
            shared_bytes: 0,
        };
        let pass = pass([outer, 600 * chunks, inner], 600);
        case.equal(expected, case.ok(shape.grid(&pass)));
    }
}

#[test]
fn refuses_too_many_blocks() {
    let shape = Shape {
        kernel: Rows,
        sharers: 64,
    };
    let case = case!("2^32 long rows").advice("`Grid::tiling` and `Grid::covering` check this.");
    case.refused(shape.grid(&pass([1 << 32, 600, 1], 600)), &["2147483647"]);
}
