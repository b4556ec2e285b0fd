// Sum, rung 5: few blocks, whose threads each stride through the input 16 bytes at a time. The
// block's reduction, which was all the work, now happens once for thousands of elements.
//
// Its limit: the memory's bandwidth.
#include "../common.cuh"
#include "block.cuh"

// Writes one number for each block to `sums`, so that together they add up to `x[0]` to `x[n - 1]`.
//
// The grid may have any number of blocks, of 256 threads. The address `x` is a multiple of 16, but
// `n` need not be a multiple of 4. Read each element once. Read all but the last `n % 4` in
// vectors, and give neighbouring vectors to neighbouring lanes.
__global__ void sum_vectors(float* sums, const float* x, u64 n) {
    // exercise: cuda-reduction/vectors
    u64 thread = u64(blockIdx.x) * blockDim.x + threadIdx.x;
    u64 threads = u64(gridDim.x) * blockDim.x;
    float sum = thread < n % 4 ? x[n - 1 - thread] : 0;
#pragma unroll 4
    for (u64 i = thread; i < n / 4; i += threads) {
        Vector<float> v = load_vector(x + 4 * i);
        sum += (v.items[0] + v.items[1]) + (v.items[2] + v.items[3]);
    }
    sum = block_reduce<Sum<float>>(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
    // end exercise
}
