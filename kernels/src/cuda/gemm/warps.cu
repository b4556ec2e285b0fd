// GEMM, rung 6: each warp owns a compact part of the block's tile, so that its lanes read few and
// neighbouring vectors of shared memory. And there are two sets of tiles: while the block
// multiplies one, the loads for the other are in flight.
//
// Its limit: the rate of the float32 units. Beyond it lie the tensor cores.
#include "../common.cuh"
#include "product.cuh"

constexpr u32 TILE = 128;
constexpr u32 DEPTH = 8;
constexpr u32 THREADS = 256;
constexpr u32 OWN = 8;

// Does what `gemm_vectors` does, with no bank conflicts, and one barrier for each step of DEPTH.
// One more barrier may come before the first step.
__global__ void __launch_bounds__(THREADS, 2) gemm_warps(const Product<float> p) {
    // exercise: cuda-gemm/warps
    // The spare vector moves the lanes that store rows 4 to 7 of `a` to the other 16 banks.
    __shared__ Vector<float> a[2][DEPTH][TILE / 4 + 1], b[2][DEPTH][TILE / 4];
    u32 t = threadIdx.x, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    u32 a_row = t / 2, a_col = t % 2 * 4, b_row = t / 32, b_col = t % 32 * 4;
    // A warp owns 32 by 64 sums: four quarters, each 4 by 8 lanes of 4 by 4. These count vectors.
    // Lanes go in squares of 2 by 2, since pairs that read the same vector are served together.
    u32 warp = t / WARP, lane = t % WARP;
    u32 own_row = warp / 2 * 8 + lane / 16 * 2 + lane % 2, own_col = warp % 2 * 16 + lane / 2 % 8;

    // Sums beyond the edges are never delivered, so they may as well use the last row or columns.
    const float* a_source = &p.a(smaller(top + a_row, p.m - 1), a_col);
    const float* b_source = &p.b(b_row, smaller(left + b_col, p.n - 4));
    Vector<float> next_a, next_b;
    auto fetch = [&](i64 remaining) {
        next_a = next_b = {};
        if (a_col < remaining) next_a = load_vector(a_source);
        if (b_row < remaining) next_b = load_vector(b_source);
        a_source += DEPTH;
        b_source += DEPTH * p.b.row_stride;
    };

    float sums[OWN][OWN] = {};
    fetch(p.k);
    u32 set = 0;
#pragma unroll 2
    for (i64 remaining = p.k; remaining > 0; remaining -= DEPTH, set ^= 1) {
        for (u32 j = 0; j < 4; ++j) a[set][a_col + j][a_row / 4].items[a_row % 4] = next_a.items[j];
        b[set][b_row][b_col / 4] = next_b;
        fetch(remaining - DEPTH);
        __syncthreads();
#pragma unroll
        for (u32 i = 0; i < DEPTH; ++i) {
            Vector<float> from_a[] = {a[set][i][own_row], a[set][i][own_row + 4]};
            Vector<float> from_b[] = {b[set][i][own_col], b[set][i][own_col + 8]};
            // The order of these two loops, like the unrolling above, was chosen by measuring.
            for (u32 c = 0; c < OWN; ++c) {
                for (u32 r = 0; r < OWN; ++r) {
                    sums[r][c] += from_a[r / 4].items[r % 4] * from_b[c / 4].items[c % 4];
                }
            }
        }
    }

#pragma unroll
    for (u32 r = 0; r < OWN; ++r) {
#pragma unroll
        for (u32 c = 0; c < OWN; c += 4) {
            u32 row = top + own_row * 4 + r / 4 * 16 + r % 4, col = left + own_col * 4 + c * 8;
            if (row < p.m && col < p.n) p.finish_vector(row, col, &sums[r][c]);
        }
    }
    // end exercise
}
