// The tiles of rungs 2 to 5, and how they get into shared memory.
#pragma once
#include "pairs.cuh"

// A block computes TILE_M by TILE_N sums, DEPTH steps along k at a time. A warp owns OWN by OWN.
constexpr u32 TILE_M = 128;
constexpr u32 TILE_N = 128;
constexpr u32 DEPTH = 32;
constexpr u32 OWN = 64;
constexpr u32 THREADS = TILE_M / OWN * (TILE_N / OWN) * WARP;

// Keeps the vectors of each line in their order.
struct InOrder {
    template <u32 WIDTH>
    __device__ static u32 place(u32, u32 vector) {
        return vector;
    }
};

// ROWS rows of `a`, or columns of `b`, by STEPS steps along k. Both kinds are called rows here.
//
// It is stored as its factor is, in lines of WIDTH vectors. A line runs along k if ALONG_K, and
// otherwise across the rows. `Layout` says where in its line a vector is kept.
template <typename T, u32 ROWS, bool ALONG_K, typename Layout, u32 STEPS = DEPTH>
struct Tile {
    static constexpr bool TRANSPOSED = !ALONG_K;
    static constexpr u32 LINES = ALONG_K ? ROWS : STEPS, WIDTH = (ALONG_K ? STEPS : ROWS) / 8;
    Vector<T> vectors[LINES * WIDTH];

    __device__ static u32 index(u32 line, u32 vector) {
        return line * WIDTH + Layout::template place<WIDTH>(line, vector);
    }

    // Returns the address of line `i` of the 8 by 8 square that starts at `row` and `k`, which are
    // multiples of 8. `load_squares<TRANSPOSED>` makes a fragment of that square.
    __device__ const void* line_of_square(u32 row, u32 k, u32 i) const {
        return &vectors[ALONG_K ? index(row + i, k / 8) : index(k + i, row / 8)];
    }

    // Starts this thread's share of the copy from `corner`, where the factor has `rows` rows and
    // `depth` steps left and its lines are `stride` elements apart. Zeros fill the rest.
    //
    // All THREADS threads call it, and copy each of the tile's vectors once between them, with
    // `copy_async<16>`. Neighbouring threads take neighbouring vectors of the factor. Vector `v` of
    // a line starts at its element `8 * v`, and belongs at `index(line, v)`. If that element
    // exists, the whole vector may be read. `rows` may be more than ROWS. THREADS is a multiple of
    // WIDTH, and divides the number of vectors. It neither commits nor waits.
    __device__ void start_copy(const T* corner, u64 stride, u32 rows, u32 depth) {
        // exercise: tensor-cores/copy
        u32 first = threadIdx.x / WIDTH, vector = threadIdx.x % WIDTH;
        u32 lines = 8 * vector >= (ALONG_K ? depth : rows) ? 0 : ALONG_K ? rows : depth;
        const T* from = corner + first * stride + 8 * vector;
#pragma unroll
        for (u32 i = 0; i < LINES; i += THREADS / WIDTH) {
            copy_async<16>(&vectors[index(first + i, vector)], from + i * stride, first + i < lines);
        }
        // end exercise
    }
};

// All that a block needs for DEPTH steps along k.
template <typename T, bool A_ALONG_K, bool B_ALONG_K, typename Layout>
struct Stage {
    Tile<T, TILE_M, A_ALONG_K, Layout> a;
    Tile<T, TILE_N, B_ALONG_K, Layout> b;

    // Starts this thread's copies for the steps from `first` on, which is below `p.k`. All the
    // block's threads call it. It neither commits nor waits.
    __device__ void start_copies(const Product<T>& p, u64 first) {
        u32 top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
        u32 depth = smaller<u64>(p.k - first, DEPTH);
        u64 a_stride = A_ALONG_K ? p.a.row_stride : p.a.col_stride;
        u64 b_stride = B_ALONG_K ? p.b.col_stride : p.b.row_stride;
        a.start_copy(&p.a(top, first), a_stride, p.m - top, depth);
        b.start_copy(&p.b(first, left), b_stride, p.n - left, depth);
    }
};
