// A reduction of `[outer, len, inner]` goes in passes. Each cuts `len` into chunks and leaves
// `[outer, chunks, inner]`; the launcher repeats that until one chunk is left. The order of the
// operations depends on the sizes and the alignment alone, so a run repeats bit for bit.
#pragma once
#include "../map/halves.cuh"

constexpr u32 MAX_THREADS = 256;

// `pass.rs` lays out the same struct in Rust.
struct Pass {
    const void* in;
    void* out;
    u64 outer, len, inner;
    u64 chunk_len, chunks;
    u32 is_first, is_last;
};

// Halves are reduced in `float`.
template <typename T> __device__ T widened(T x) { return x; }
__device__ inline float widened(Half x) { return to_float(x); }
__device__ inline float widened(BFloat16 x) { return to_float(x); }

// Returns the state of one element of the input.
template <typename Op, typename Stored>
__device__ typename Op::State state_of(Stored element, u64 position) {
    auto value = widened(element);
    return Op::read(&value, 0, position, true);
}
