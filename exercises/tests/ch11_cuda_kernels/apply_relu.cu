// Applies each function of relu.cuh to one element a thread.
#include "../../../kernels/src/cuda/common.cuh"
#include "../../../kernels/src/cuda/map/relu.cuh"

template <typename T>
__global__ void apply_relu(T* out, const T* in, bool is_backward) {
    u32 i = threadIdx.x;
    out[i] = is_backward ? relu_backward(in[0], in[1], in[2]) : relu(in[i]);
}
