// Copies a factor with any strides into lines of whole, aligned vectors, padded with zeros.
#include "../common.cuh"

// `pack.rs` lays out the same struct in Rust.
struct Packing {
    u16* to;
    const u16* from;
    u64 count, lines, length;
    u64 batch_stride, line_stride, element_stride;
};

// Copies `count` matrices, each of `lines` lines of `length` elements, from `from` to `to`.
//
// The three strides are those of `from`, in elements. In `to`, which is a multiple of 16, the lines
// follow one another in the same order, and zeros fill each up to a multiple of 8 elements. The
// grid lies along x, with a thread for each vector of `to` and perhaps some to spare. A thread
// stores its vector with one instruction. No size is 0.
__global__ void pack_halves(const Packing p) {
    // exercise: tensor-cores/pack
    u64 width = (p.length + 7) / 8, at = u64(blockIdx.x) * blockDim.x + threadIdx.x;
    u64 first = at % width * 8, line = at / width % p.lines, matrix = at / width / p.lines;
    if (matrix >= p.count) return;
    const u16* from = p.from + matrix * p.batch_stride + line * p.line_stride;
    Vector<u16> vector;
    for (u32 i = 0; i < 8; ++i) {
        vector.items[i] = first + i < p.length ? from[(first + i) * p.element_stride] : 0;
    }
    store_vector(p.to + 8 * at, vector);
    // end exercise
}
