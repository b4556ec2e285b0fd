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

// CUDA's `log2` and `pow` of a double may be one rounding off, even at a power of two. A `floor` of
// the result would then be wrong by 1.
__device__ inline bool is_power_of_two(double x) {
    return x > 0 && isfinite(x) && ldexp(1.0, int(logb(x))) == x;
}

template <typename T> __device__ T binary_logarithm(T x) { return log2(x); }
__device__ inline double binary_logarithm(double x) {
    return is_power_of_two(x) ? logb(x) : log2(x);
}

template <typename T> __device__ T power(T base, T exponent) { return pow(base, exponent); }
__device__ inline double power(double base, double exponent) {
    bool is_exact = is_power_of_two(base) && exponent == rint(exponent) && fabs(exponent) < 4096;
    return is_exact ? ldexp(1.0, int(logb(base) * exponent)) : pow(base, exponent);
}
__device__ inline i64 power(i64 base, i64 exponent) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
    u64 result = 1, square = base;
    for (u64 bits = magnitude(exponent); bits != 0; bits >>= 1) {
        if (bits & 1) result *= square;
        square *= square;
    }
    return result;
}
