// One warp delivers 4 by 16 sums, of which `c` has room for `m` by `n`.
#include "../../../kernels/src/cuda/common.cuh"
#include "../../../kernels/src/cuda/tensor_cores/pairs.cuh"

template <typename T>
__global__ void finish_all(T* c, const float* sums, u32 m, u32 n, bool accumulate) {
    Product<T> p = {{}, {}, {c, 0, n, 1}, 0, m, n, accumulate};
    u32 lane = threadIdx.x;
    finish_pair(p, lane / 8, lane % 8 * 2, sums[2 * lane], sums[2 * lane + 1]);
}
