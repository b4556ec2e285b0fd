// What every kernel shares. No kernel includes a header of NVIDIA's, so none needs a CUDA toolkit.
#pragma once

using u8 = unsigned char;
using i8 = signed char;
using u16 = unsigned short;
using i16 = short;
using u32 = unsigned int;
using i32 = int;
using u64 = unsigned long long;
using i64 = long long;

// How many threads run each instruction together, and the mask that names all of them.
constexpr u32 WARP = 32;
constexpr u32 ALL_LANES = 0xffffffff;

// C++ takes this from a header, which the run-time compiler lacks. It is not a `constexpr` here.
#ifndef INFINITY
#define INFINITY __uint_as_float(0x7f800000)
#endif

// As many elements as one instruction can load or store: 16 bytes, at a multiple of 16.
template <typename T>
struct alignas(16) Vector {
    static constexpr u32 SIZE = 16 / sizeof(T);
    T items[SIZE];
};

// Loads the vector that starts at `address`, which must be a multiple of 16.
template <typename T>
__device__ Vector<T> load_vector(const T* address) {
    return *reinterpret_cast<const Vector<T>*>(address);
}

// Stores a vector at `address`, which must be a multiple of 16.
template <typename T>
__device__ void store_vector(T* address, Vector<T> vector) {
    *reinterpret_cast<Vector<T>*>(address) = vector;
}

template <typename T>
__device__ T smaller(T a, T b) {
    return a < b ? a : b;
}
