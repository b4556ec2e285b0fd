// GEMM, rung 4: a thread keeps 4 by 4 sums in registers. Eight loads from shared memory now feed
// sixteen multiplications.
//
// Its limit: every load moves one element, and costs an instruction and a bounds check.
#include "../common.cuh"
#include "product.cuh"

constexpr u32 TILE = 64;   // A block computes TILE by TILE elements of `c`,
constexpr u32 DEPTH = 16;  // going through `k` this much at a time,
constexpr u32 SIDE = 16;   // with SIDE by SIDE threads,
constexpr u32 OWN = 4;     // each of which owns OWN by OWN elements.

// Computes `p`. A block reads each element of `a` and `b` that it needs from global memory once,
// and a thread each one that it needs from shared memory once.
//
// Blocks cover the columns along x and the rows along y. No size need be a multiple of anything,
// and any element may be infinite.
template <typename T>
__global__ void __launch_bounds__(SIDE * SIDE) gemm_registers(const Product<T> p) {
    // exercise: cuda-gemm/registers
    __shared__ T a[TILE][DEPTH], b[DEPTH][TILE];
    u32 x = threadIdx.x, y = threadIdx.y;
    // A thread's rows and columns lie SIDE apart, so that neighbouring lanes take neighbours.
    auto row = [&](u32 r) { return blockIdx.y * TILE + r * SIDE + y; };
    auto col = [&](u32 c) { return blockIdx.x * TILE + c * SIDE + x; };

    T sums[OWN][OWN] = {};
    for (u64 first = 0; first < p.k; first += DEPTH) {
        for (u32 j = 0; j < OWN; ++j) {
            a[j * SIDE + y][x] = row(j) < p.m && first + x < p.k ? p.a(row(j), first + x) : 0;
            b[y][j * SIDE + x] = first + y < p.k && col(j) < p.n ? p.b(first + y, col(j)) : 0;
        }
        __syncthreads();
#pragma unroll
        for (u32 i = 0; i < DEPTH; ++i) {
            T from_b[OWN];
            for (u32 c = 0; c < OWN; ++c) from_b[c] = b[i][c * SIDE + x];
            for (u32 r = 0; r < OWN; ++r) {
                T from_a = a[r * SIDE + y][i];
                for (u32 c = 0; c < OWN; ++c) sums[r][c] += from_a * from_b[c];
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (u32 r = 0; r < OWN; ++r) {
#pragma unroll
        for (u32 c = 0; c < OWN; ++c) {
            if (row(r) < p.m && col(c) < p.n) p.finish(row(r), col(c), sums[r][c]);
        }
    }
    // end exercise
}
