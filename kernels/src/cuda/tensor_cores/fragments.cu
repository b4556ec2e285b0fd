// Half-precision GEMM, rung 1: a warp for each 16 by 8 piece of `c`. Each lane fetches its own
// fragments straight from global memory, so any strides will do.
//
// Its limit: six loads of two bytes for each matrix instruction. The tensor cores mostly wait.
#include "../common.cuh"
#include "pairs.cuh"

// A block is one warp along x, by WARPS along y.
constexpr u32 WARPS = 4;

// Computes `p` with one `mma_m16n8k8<T>` for each 8 steps along k, and delivers it by `finish_pair`.
//
// The warp's piece starts at row `16 * blockIdx.y` and column `8 * (WARPS * blockIdx.x +
// threadIdx.y)`. No size need be a multiple of anything, and `T{}` is zero. Any element may be
// infinite.
template <typename T>
__global__ void gemm_fragments(const Product<T> p) {
    // exercise: tensor-cores/fragments
    u32 top = 16 * blockIdx.y, left = 8 * (WARPS * blockIdx.x + threadIdx.y);
    u32 g = threadIdx.x / 4, t = threadIdx.x % 4 * 2;
    auto a = [&](u32 row, u64 i) { return row < p.m && i < p.k ? p.a(row, i) : T{}; };
    auto b = [&](u64 i, u32 col) { return i < p.k && col < p.n ? p.b(i, col) : T{}; };

    float sums[4] = {};
    for (u64 first = 0; first < p.k; first += 8) {
        u64 i = first + t;
        u32 a_top = pair(a(top + g, i), a(top + g, i + 1));
        u32 a_bottom = pair(a(top + g + 8, i), a(top + g + 8, i + 1));
        mma_m16n8k8<T>(sums, a_top, a_bottom, pair(b(i, left + g), b(i + 1, left + g)));
    }
    finish_pair(p, top + g, left + t, sums[0], sums[1]);
    finish_pair(p, top + g + 8, left + t, sums[2], sums[3]);
    // end exercise
}
