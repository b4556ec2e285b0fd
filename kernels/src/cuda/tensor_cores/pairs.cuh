// What every rung includes. The matrix instructions take halves in pairs, and give sums in pairs.
#pragma once
#define BATCHED
#include "../gemm/product.cuh"
#include "../map/halves.cuh"
#include "../pipeline.cuh"

// Returns one word that holds both, the first in its low bits.
template <typename T>
__device__ u32 pair(T first, T second) {
    return first.bits | u32(second.bits) << 16;
}

// Rounds two floats to `T`, and pairs them.
template <typename T>
__device__ u32 rounded_pair(float first, float second) {
#if __CUDA_ARCH__ >= 800
    u32 both;
    if constexpr (IS_BFLOAT16<T>) {
        asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(both) : "f"(first), "f"(second));
    } else {
        asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(both) : "f"(first), "f"(second));
    }
    return both;
#else
    if constexpr (IS_BFLOAT16<T>) return pair(to_bfloat16(first), to_bfloat16(second));
    else return pair(to_half(first), to_half(second));
#endif
}

// Delivers the finished sums for `c(row, col)` and `c(row, col + 1)`, rounding each just once.
// `col` is even. A sum that lies outside `c` is dropped.
//
// If `p.accumulate`, each sum is first added to what `c` holds; otherwise `c` is not read. The rows
// of `c` are contiguous, but may start at any multiple of 2 bytes. If both elements exist and their
// address is a multiple of 4, they are stored as one word.
template <typename T>
__device__ void finish_pair(const Product<T>& p, u32 row, u32 col, float first, float second) {
    // exercise: tensor-cores/finish
    if (row >= p.m || col >= p.n) return;
    T* to = &p.c(row, 0) + col;
    bool has_second = col + 1 < p.n;
    if (p.accumulate) {
        first += to_float(to[0]);
        if (has_second) second += to_float(to[1]);
    }
    u32 both = rounded_pair<T>(first, second);
    if (has_second && u64(to) % 4 == 0) {
        *reinterpret_cast<u32*>(to) = both;
    } else {
        to[0] = {u16(both)};
        if (has_second) to[1] = {u16(both >> 16)};
    }
    // end exercise
}

// Delivers a lane's part of COUNT pieces of 16 by 8 that lie side by side. Its first sum is for
// `c(row, col)`.
template <typename T, u32 COUNT>
__device__ void finish_pieces(const Product<T>& p, u32 row, u32 col, const float (&sums)[COUNT][4]) {
    T *upper = &p.c(row, 0) + col, *lower = upper + 8 * p.c.row_stride;
    bool is_inside = row + 8 < p.m && col + 8 * COUNT - 7 < p.n;
    if (is_inside && !p.accumulate && u64(upper) % 4 == 0) {
#pragma unroll
        for (u32 j = 0; j < COUNT; ++j) {
            *reinterpret_cast<u32*>(upper + 8 * j) = rounded_pair<T>(sums[j][0], sums[j][1]);
            *reinterpret_cast<u32*>(lower + 8 * j) = rounded_pair<T>(sums[j][2], sums[j][3]);
        }
        return;
    }
#pragma unroll
    for (u32 j = 0; j < COUNT; ++j) {
        finish_pair(p, row, col + 8 * j, sums[j][0], sums[j][1]);
        finish_pair(p, row + 8, col + 8 * j, sums[j][2], sums[j][3]);
    }
}
