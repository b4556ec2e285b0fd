// GEMM, rung 5: 8 by 8 sums a thread, and every load a vector of four. The tile of `a` is stored
// transposed, so that a thread's eight rows are neighbours too.
//
// Its limit: the block stands still while it fetches the next tiles, and a warp's lanes, spread
// along a row of the tile, collide in the banks.
#include "../common.cuh"
#include "product.cuh"

constexpr u32 TILE = 128;
constexpr u32 DEPTH = 8;
constexpr u32 THREADS = 256;
constexpr u32 OWN = 8;

// Computes `p`, touching global memory and reading shared memory in vectors alone.
//
// A block has THREADS threads along x, and computes TILE by TILE elements. Blocks cover the columns
// along x and the rows along y. All three matrices have contiguous rows that start at multiples of
// 16 bytes, and `n` and `k` are multiples of 4: a vector lies wholly inside a matrix or outside it.
// Any element may be infinite.
__global__ void __launch_bounds__(THREADS, 2) gemm_vectors(const Product<float> p) {
    // exercise: cuda-gemm/vectors
    __shared__ Vector<float> a[DEPTH][TILE / 4], b[DEPTH][TILE / 4];
    u32 t = threadIdx.x, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    // The one vector of each tile that this thread fetches, and the corner of its own sums.
    u32 a_row = t / 2, a_col = t % 2 * 4, b_row = t / 32, b_col = t % 32 * 4;
    u32 own_row = t / 16 * OWN, own_col = t % 16 * OWN;

    float sums[OWN][OWN] = {};
    for (u64 first = 0; first < p.k; first += DEPTH) {
        Vector<float> next_a = {}, next_b = {};
        if (top + a_row < p.m && first + a_col < p.k) {
            next_a = load_vector(&p.a(top + a_row, first + a_col));
        }
        if (first + b_row < p.k && left + b_col < p.n) {
            next_b = load_vector(&p.b(first + b_row, left + b_col));
        }
        for (u32 j = 0; j < 4; ++j) a[a_col + j][a_row / 4].items[a_row % 4] = next_a.items[j];
        b[b_row][b_col / 4] = next_b;
        __syncthreads();
#pragma unroll
        for (u32 i = 0; i < DEPTH; ++i) {
            Vector<float> from_a[] = {a[i][own_row / 4], a[i][own_row / 4 + 1]};
            Vector<float> from_b[] = {b[i][own_col / 4], b[i][own_col / 4 + 1]};
            for (u32 r = 0; r < OWN; ++r) {
                for (u32 c = 0; c < OWN; ++c) {
                    sums[r][c] += from_a[r / 4].items[r % 4] * from_b[c / 4].items[c % 4];
                }
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (u32 r = 0; r < OWN; ++r) {
#pragma unroll
        for (u32 c = 0; c < OWN; c += 4) {
            u32 row = top + own_row + r, col = left + own_col + c;
            if (row < p.m && col < p.n) p.finish_vector(row, col, &sums[r][c]);
        }
    }
    // end exercise
}
