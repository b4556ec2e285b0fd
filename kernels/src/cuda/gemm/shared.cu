// GEMM, rung 3: a block copies a tile of `a` and one of `b` into shared memory, and each element
// that it fetched then serves 32 threads.
//
// Its limit: still two loads for every multiplication, though now from shared memory.
#include "../common.cuh"
#include "product.cuh"

constexpr u32 TILE = 32;

// Computes `p`, with one thread for each element of `c`. A block reads each element of `a` and `b`
// that it needs from global memory once, coalesced.
//
// A block is TILE by TILE threads. Blocks cover the columns along x and the rows along y. No size
// need be a multiple of TILE, and any element may be infinite.
template <typename T>
__global__ void __launch_bounds__(1024) gemm_shared(const Product<T> p) {
    // exercise: cuda-gemm/shared
    __shared__ T a[TILE][TILE], b[TILE][TILE];
    u32 x = threadIdx.x, y = threadIdx.y;
    u32 row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;

    T sum = 0;
    for (u64 first = 0; first < p.k; first += TILE) {
        a[y][x] = row < p.m && first + x < p.k ? p.a(row, first + x) : 0;
        b[y][x] = first + y < p.k && col < p.n ? p.b(first + y, col) : 0;
        __syncthreads();
        for (u32 i = 0; i < TILE; ++i) sum += a[y][i] * b[i][x];
        __syncthreads();
    }
    if (row < p.m && col < p.n) p.finish(row, col, sum);
    // end exercise
}
