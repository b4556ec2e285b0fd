// A step of Adam, fused by hand. Its seven operators would move 18 numbers for each element, and
// this moves 7.
#include "../common.cuh"

// `adam.rs` lays out the same struct in Rust. Both corrections for the start from 0 are in it.
struct AdamStep {
    float mean_weight;      // 1 - beta1
    float beta2;
    float square_weight;    // 1 - beta2
    float root_correction;  // sqrt(1 - beta2^step)
    float eps;
    float step_size;        // lr / (1 - beta1^step)
};

// Does what `Adam::advance` does, to `n` elements. It reads the averages from `mean` and `square`,
// and writes them to `new_mean` and `new_square`. Those may be the same memory, so read first.
// The grid lies along x, with a thread for each element and perhaps some to spare.
__global__ void adam(float* __restrict__ parameter, float* new_mean, float* new_square,
                     const float* __restrict__ grad, const float* mean, const float* square, u64 n,
                     const AdamStep step) {
    // exercise: fusion/adam-kernel
    u64 i = u64(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float before = parameter[i], g = grad[i];
    float m = mean[i] + step.mean_weight * (g - mean[i]);
    float v = step.beta2 * square[i] + step.square_weight * g * g;
    parameter[i] = before - step.step_size * m / (sqrt(v) / step.root_correction + step.eps);
    new_mean[i] = m;
    new_square[i] = v;
    // end exercise
}
