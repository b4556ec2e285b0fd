//! An elementwise pass that hides the wait for what comes after it.

use crate::cpu::elementwise::vector_loop;
use crate::cpu::simd::{Number, Simd, Vector, prefetch};
use crate::inlined;

/// The bytes that are asked for at a time: few enough that the core does not wait to ask.
const PIECE: usize = 512;

/// How many bytes ahead they lie. In a matrix, that is often in the next row.
const AHEAD: usize = 8192;

/// Does what [`vector_loop`] does with one input, and asks for the memory beyond both slices as it
/// goes. That pays if `function` is slow enough to leave the memory idle.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn fetching_loop<T: Number, S: Simd>(
    simd: S,
    input: &[T],
    out: &mut [T],
    function: impl Fn(Vector<T, S>) -> Vector<T, S>,
) {
    let piece = PIECE / size_of::<T>();
    let ahead = AHEAD / size_of::<T>();
    for (input, out) in input.chunks(piece).zip(out.chunks_mut(piece)) {
        prefetch(input, ahead, input.len());
        prefetch(out, ahead, out.len());
        vector_loop(simd, [input], out, inlined!(|[x]| function(x)));
    }
}
