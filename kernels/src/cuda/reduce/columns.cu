// The first pass down columns that lie side by side in whole vectors. A thread takes a vector of
// columns along x, and shares their chunk with the threads above and below it.
//
// Its limit: the memory's bandwidth.
#include "../common.cuh"
#include "ops.cuh"
#include "pass.cuh"

// Does what `reduce_lines` does, reading its input only in vectors of `Vector<Stored>::SIZE`.
//
// It is always a first pass, so `state_of<Op>(element, position)` gives an element's state. The
// input starts at a multiple of 16 bytes, and `pass.inner` is a multiple of SIZE. A block has
// MAX_THREADS threads, and takes one chunk of `blockDim.x * SIZE` neighbouring lines. The threads
// that share a line lie along y, and may be more or fewer than SIZE. The blocks lie along x, and
// each chunk has as many as it takes to cover the lines. For speed, a thread issues 8 loads before
// it combines any of them.
template <template <typename> class Reduction, typename T, typename Stored>
__global__ void __launch_bounds__(MAX_THREADS, 4) reduce_columns(const Pass pass) {
    using Op = Reduction<T>;
    // exercise: cuda-reduction/columns
    constexpr u32 SIZE = Vector<Stored>::SIZE, BATCH = 8;
    __shared__ typename Op::State shares[SIZE][MAX_THREADS];
    u32 blocks_per_chunk = gridDim.x / u32(pass.chunks);
    u64 chunk = blockIdx.x / blocks_per_chunk;
    u64 result = (u64(blockIdx.x % blocks_per_chunk) * blockDim.x + threadIdx.x) * SIZE;
    u64 outer = result / pass.inner, inner = result % pass.inner;
    bool is_needed = outer < pass.outer;

    typename Op::State states[SIZE];
    for (u32 c = 0; c < SIZE; ++c) states[c] = Op::identity();
    auto take = [&](Vector<Stored> vector, u64 i) {
        for (u32 c = 0; c < SIZE; ++c) states[c] = Op::combine(states[c], state_of<Op>(vector.items[c], i));
    };
    const Stored* top = static_cast<const Stored*>(pass.in) + outer * pass.len * pass.inner + inner;
    u64 i = chunk * pass.chunk_len + threadIdx.y, step = blockDim.y;
    u64 end = is_needed ? smaller(pass.len, (chunk + 1) * pass.chunk_len) : 0;
    for (; i + (BATCH - 1) * step < end; i += BATCH * step) {
        Vector<Stored> batch[BATCH];
#pragma unroll
        for (u32 j = 0; j < BATCH; ++j) batch[j] = load_vector(top + (i + j * step) * pass.inner);
#pragma unroll
        for (u32 j = 0; j < BATCH; ++j) take(batch[j], i + j * step);
    }
    for (; i < end; i += step) take(load_vector(top + i * pass.inner), i);

    for (u32 c = 0; c < SIZE; ++c) shares[c][threadIdx.y * blockDim.x + threadIdx.x] = states[c];
    __syncthreads();
    for (u32 c = threadIdx.y; is_needed && c < SIZE; c += blockDim.y) {
        auto state = shares[c][threadIdx.x];
        for (u32 y = 1; y < blockDim.y; ++y) state = Op::combine(state, shares[c][y * blockDim.x + threadIdx.x]);
        Op::write(pass.out, (outer * pass.chunks + chunk) * pass.inner + inner + c, state, pass.is_last);
    }
    // end exercise
}
