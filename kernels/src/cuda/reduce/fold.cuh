// One thread's share of a pass. `Stored` is `T`, or in the first pass may be a half.
#pragma once
#include "ops.cuh"
#include "pass.cuh"

// Returns the state at `offset` of the pass's input, which is number `position` of its line.
template <typename Op, typename Stored>
__device__ typename Op::State read(const Pass& pass, u64 offset, u64 position) {
    if constexpr (sizeof(Stored) == 2) {
        return state_of<Op>(static_cast<const Stored*>(pass.in)[offset], position);
    } else {
        return Op::read(pass.in, offset, position, pass.is_first);
    }
}

// Returns one thread's share of a chunk, combined by `Op::combine`, or the identity if it is empty.
//
// Position `i` of the line lies at the offset `start + i * pass.inner`, and `read<Op, Stored>`
// loads it. Chunk number `chunk` is the `pass.chunk_len` positions from `chunk * pass.chunk_len`
// on, or as many of them as lie below `pass.len`. The share is every `step`-th of those, after
// skipping `first`. For speed, it issues 8 loads before it combines any of them.
template <typename Op, typename Stored>
__device__ typename Op::State fold(const Pass& pass, u64 start, u64 chunk, u32 first, u32 step) {
    // exercise: cuda-reduction/fold
    // All the loads of a batch are issued before the first is needed.
    constexpr u32 BATCH = 8;
    typename Op::State state = Op::identity(), batch[BATCH];
    u64 end = smaller(pass.len, (chunk + 1) * pass.chunk_len);
    for (u64 next = chunk * pass.chunk_len + first; next < end; next += BATCH * step) {
#pragma unroll
        for (u32 j = 0; j < BATCH; ++j) {
            u64 i = next + j * step;
            batch[j] = Op::identity();
            if (i < end) batch[j] = read<Op, Stored>(pass, start + i * pass.inner, i);
        }
#pragma unroll
        for (u32 j = 0; j < BATCH; ++j) state = Op::combine(state, batch[j]);
    }
    return state;
    // end exercise
}
