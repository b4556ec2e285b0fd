// A test's kernel. It calls your `block_reduce` twice in a row, and every thread reports its result.
#include "../../../kernels/src/cuda/common.cuh"
#include "../../../kernels/src/cuda/reduce/block.cuh"

__global__ void twice(float* out, const float* x) {
    float largest = block_reduce<Max<float>>(x[threadIdx.x]);
    out[threadIdx.x] = block_reduce<Max<float>>(x[threadIdx.x] + 100 * largest);
}
