// The mean cross-entropy of rows of scores. No table of probabilities is ever written: the backward
// pass computes them again from two numbers a row.
#include "../common.cuh"
#include "row.cuh"

struct Summary {
    float loss;
    float largest;  // of the row's scores
    float log_sum;  // the logarithm of the sum of exp(score - largest)
};

// Returns the summary of the `len` scores from `x` on, whose right class is `right`. The whole block
// calls it. The scores may be huge. If `right` is negative the example is left out: its loss is 0.
__device__ inline Summary summarize(const float* x, u64 len, i64 right) {
    // exercise: fusion/loss-kernel
    float largest = over_columns<Max<float>>(len, [&](u64 i) { return x[i]; });
    float log_sum = log(over_columns<Sum<float>>(len, [&](u64 i) { return exp(x[i] - largest); }));
    return {right < 0 ? 0 : log_sum - (x[right] - largest), largest, log_sum};
    // end exercise
}

// Block `b` summarises row `b`.
__global__ void summarize_scores(float* losses, float* largest, float* log_sum, const float* scores,
                                 const i64* classes, u64, u64 len, i64 ignored) {
    u64 row = blockIdx.x;
    // A graph reports a class that is out of range only afterwards, so it must not be followed.
    i64 right = classes[row];
    bool is_counted = right != ignored && u64(right) < len;
    Summary summary = summarize(scores + row * len, len, is_counted ? right : -1);
    if (threadIdx.x == 0) {
        losses[row] = summary.loss;
        largest[row] = summary.largest;
        log_sum[row] = summary.log_sum;
    }
}

// One block counts the examples that are not ignored, and averages their losses.
__global__ void mean_loss(float* mean, float* count, const float* losses, const i64* classes,
                          u64 rows, u64, i64 ignored) {
    float total = over_columns<Sum<float>>(rows, [&](u64 i) { return losses[i]; });
    i64 counted = over_columns<Sum<i64>>(rows, [&](u64 i) { return classes[i] != ignored; });
    if (threadIdx.x == 0) {
        *mean = total / float(counted);
        *count = float(counted);
    }
}

__global__ void mean_loss_backward(float* __restrict__ out, const float* grad, const float* scores,
                                   const i64* classes, const float* largest, const float* log_sum,
                                   const float* count, u64, u64 len, i64 ignored) {
    u64 row = blockIdx.x;
    u64 start = row * len;
    i64 right = classes[row];
    float row_largest = largest[row];
    float row_log_sum = log_sum[row];
    float row_grad = right == ignored ? 0 : *grad / *count;
    for_each_column(len, [&](u64 i) {
        float probability = exp(scores[start + i] - row_largest - row_log_sum);
        out[start + i] = row_grad * (probability - (i64(i) == right));
    });
}
