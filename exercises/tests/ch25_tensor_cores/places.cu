// A test's kernel. It asks your swizzle where each vector goes, in lines of 8 vectors.
#include "../../../kernels/src/cuda/common.cuh"
#include "../../../kernels/src/cuda/tensor_cores/swizzle.cuh"

__global__ void places(i32* out) {
    out[threadIdx.x] = Swizzled::place<8>(threadIdx.x / 8, threadIdx.x % 8);
}
