// Layer normalisation. A row is read several times, but only the first is from the device's memory:
// after that it is in the SM's cache.
#include "../common.cuh"
#include "row.cuh"

// A row, seen with mean 0 and variance 1. The whole block makes one together.
struct Standardized {
    const float* x;
    float mean, scale;

    // Sets `mean`, and `scale` to 1 / sqrt(variance + eps), in every thread. The variance has no
    // correction, and must stay accurate beside a large mean.
    __device__ Standardized(const float* row, u64 len, float eps) : x(row) {
        // exercise: gpt/norm-kernel
        mean = over_columns<Sum<float>>(len, [&](u64 i) { return x[i]; }) / len;
        auto square = [&](u64 i) { return (x[i] - mean) * (x[i] - mean); };
        scale = rsqrt(over_columns<Sum<float>>(len, square) / len + eps);
        // end exercise
    }

    __device__ float operator[](u64 i) const { return (x[i] - mean) * scale; }
};

// Block `b` normalises row `b`, and keeps its mean and its scale, `rstd`, for the backward pass.
__global__ void layer_norm(float* __restrict__ out, float* mean, float* rstd, const float* x,
                           const float* weight, const float* bias, u64, u64 len, float eps) {
    u64 start = blockIdx.x * len;
    Standardized z(x + start, len, eps);
    for_each_column(len, [&](u64 i) { out[start + i] = z[i] * weight[i] + bias[i]; });
    if (threadIdx.x == 0) {
        mean[blockIdx.x] = z.mean;
        rstd[blockIdx.x] = z.scale;
    }
}

// Writes the gradient of `x`, and the terms whose sum over the rows is the gradient of `weight`.
__global__ void layer_norm_backward(float* __restrict__ grad_x, float* __restrict__ weight_terms,
                                    const float* grad, const float* x, const float* mean,
                                    const float* rstd, const float* weight, u64, u64 len) {
    u64 start = blockIdx.x * len;
    float row_mean = mean[blockIdx.x];
    float scale = rstd[blockIdx.x];
    auto z = [&](u64 i) { return (x[start + i] - row_mean) * scale; };
    auto grad_z = [&](u64 i) { return grad[start + i] * weight[i]; };
    float grad_mean = over_columns<Sum<float>>(len, grad_z) / len;
    float projection = over_columns<Sum<float>>(len, [&](u64 i) { return grad_z(i) * z(i); }) / len;
    for_each_column(len, [&](u64 i) {
        grad_x[start + i] = (grad_z(i) - grad_mean - z(i) * projection) * scale;
        weight_terms[start + i] = grad[start + i] * z(i);
    });
}
