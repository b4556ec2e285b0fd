// The softmax of attention's scores, in tables of `queries` rows. Query `i` looks at keys 0 to `i`,
// so there is no mask to read, and half of the scores are never read either.
#include "../common.cuh"
#include "row.cuh"

// Returns how many keys this block's row sees.
__device__ inline u64 keys_seen(u64 queries, u64 len) {
    return smaller(blockIdx.x % queries + 1, len);
}

// Block `b` turns row `b` of `scores`, which is `len` long, into row `b` of `out`: the softmax of the
// keys that it sees, and then zeros. A score that it sees may be huge, and any other may be NaN.
__global__ void causal_softmax(float* __restrict__ out, const float* scores, u64, u64 len,
                               u64 queries) {
    // exercise: gpt/causal-kernel
    u64 start = blockIdx.x * len, seen = keys_seen(queries, len);
    const float* x = scores + start;
    float largest = over_columns<Max<float>>(seen, [&](u64 i) { return x[i]; });
    auto power = [&](u64 i) { return exp(x[i] - largest); };
    float scale = 1 / over_columns<Sum<float>>(seen, power);
    for_each_column(len, [&](u64 i) { out[start + i] = i < seen ? power(i) * scale : 0; });
    // end exercise
}

__global__ void causal_softmax_backward(float* __restrict__ out, const float* weights,
                                        const float* grad, u64, u64 len, u64 queries) {
    u64 start = blockIdx.x * len;
    u64 seen = keys_seen(queries, len);
    const float* y = weights + start;
    const float* g = grad + start;
    float mean = over_columns<Sum<float>>(seen, [&](u64 i) { return g[i] * y[i]; });
    for_each_column(len, [&](u64 i) { out[start + i] = i < seen ? (g[i] - mean) * y[i] : 0; });
}
