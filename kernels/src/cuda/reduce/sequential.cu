// Sum, rung 3: the same tree, but each step folds the upper half onto the lower. The threads with
// work stay side by side, so whole warps drop out, and neighbours use different banks.
//
// Its limit: eight barriers a block, and three visits to shared memory for every addition.
#include "../common.cuh"

constexpr u32 THREADS = 256;

// Does what `sum_tree` does, with no bank conflicts, and with no warp split between working and
// idle lanes until fewer than 32 additions are left in a step. A block's warps may load from shared
// memory at most 40 times in all.
__global__ void sum_sequential(float* sums, const float* x, u64 n) {
    // exercise: cuda-reduction/sequential
    __shared__ float partial[THREADS];
    u32 t = threadIdx.x;
    u64 i = u64(blockIdx.x) * THREADS + t;
    partial[t] = i < n ? x[i] : 0;
    for (u32 half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) partial[t] += partial[t + half];
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
    // end exercise
}
