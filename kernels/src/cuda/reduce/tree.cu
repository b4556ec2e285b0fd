// Sum, rung 2: a block adds its elements in shared memory, neighbours first, as a tree.
//
// Its limit: the threads that still have work lie ever further apart, so every warp keeps running
// for the sake of a lane or two.
#include "../common.cuh"

constexpr u32 THREADS = 256;

// Writes to `sums[b]` the sum of block `b`'s elements: the THREADS that start at `x[b * THREADS]`,
// or as many of them as lie below `n`.
//
// The grid is `Grid::covering(n, THREADS)`. Read each element once, and use no atomics. Add in
// parallel: a block's warps may load from shared memory at most 160 times in all. A tree in which
// only the working threads load needs about 100.
__global__ void sum_tree(float* sums, const float* x, u64 n) {
    // exercise: cuda-reduction/tree
    __shared__ float partial[THREADS];
    u32 t = threadIdx.x;
    u64 i = u64(blockIdx.x) * THREADS + t;
    partial[t] = i < n ? x[i] : 0;
    for (u32 distance = 1; distance < THREADS; distance *= 2) {
        __syncthreads();
        if (t % (2 * distance) == 0) partial[t] += partial[t + distance];
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
    // end exercise
}
