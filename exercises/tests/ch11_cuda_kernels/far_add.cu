// Runs `add` as the blocks that come after element 2^32 would, without 16 GiB for each array.
// Only the simulator lets one kernel call another like this.
#include "../common.cuh"

constexpr u64 SKIPPED = u64(1) << 32;

__device__ uint3 far_block() {
    return {u32(blockIdx.x + SKIPPED / blockDim.x), 0, 0};
}

#define blockIdx far_block()
#include "../../../kernels/src/cuda/map/add.cu"

__global__ void far_add(float* out, const float* a, const float* b, u64 n) {
    add(out - SKIPPED, a - SKIPPED, b - SKIPPED, SKIPPED + n);
}
