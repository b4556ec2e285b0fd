// Functions of real elements that are too long for a line of `ops.cuh`.
#pragma once

template <typename T> __device__ T magnitude(T a) { return fabs(a); }
__device__ inline i64 magnitude(i64 a) { return a < 0 ? 0 - u64(a) : a; }

template <typename T>
__device__ T clamp(T a, T least, T most) {
    T raised = a < least ? least : a;
    return raised > most ? most : raised;
}

// Returns a * b + c. For floats the product is not rounded, so it cannot overflow by itself.
template <typename T> __device__ T multiply_add(T a, T b, T c) { return a * b + c; }
__device__ inline float multiply_add(float a, float b, float c) { return fma(a, b, c); }
__device__ inline double multiply_add(double a, double b, double c) { return fma(a, b, c); }

// Exact at both ends, since it starts from the nearer one.
template <typename T>
__device__ T interpolate(T a, T b, T weight) {
    return fabs(weight) < T(0.5) ? fma(weight, b - a, a) : fma(weight - 1, b - a, b);
}

template <typename T> __device__ T power(T base, T exponent) { return pow(base, exponent); }
__device__ inline i64 power(i64 base, i64 exponent) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
    u64 result = 1, square = base;
    for (u64 bits = magnitude(exponent); bits != 0; bits >>= 1) {
        if (bits & 1) result *= square;
        square *= square;
    }
    return result;
}
