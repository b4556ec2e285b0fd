// A copy between layouts that are contiguous along different dimensions. Element by element,
// either the reads or the writes would be scattered. So a block reads a tile along one dimension,
// turns it in shared memory, and writes it along the other.
//
// Its limit: the memory's bandwidth, less what is lost to visiting many rows at once.
#include "../common.cuh"
#include "work.cuh"

constexpr u32 TILE = 64;
constexpr u32 ROWS = 4;  // A block is TILE by ROWS threads.

// Copies `work.operands[1]` to `work.operands[0]`, whose `data` both point to elements of `Stored`.
//
// The output's stride is 1 along dimension 0, and the input's along dimension 1. A block copies
// TILE by TILE elements, or as many as exist. Blocks lie along x for dimension 0, along y for
// dimension 1, and along z for each index of dimension 2. Without a dimension 2, its strides are 0.
//
// Every load and store of global memory is coalesced, and elements of 4 bytes cause no bank
// conflicts.
template <typename Stored>
__global__ void transpose(const Work<i64> work) {
    // exercise: cuda-reduction/transpose
    // One spare column puts the elements of a column into different banks.
    __shared__ Stored tile[TILE][TILE + 1];
    const Operand<i64>&out = work.operands[0], &in = work.operands[1];
    u32 first0 = blockIdx.x * TILE, first1 = blockIdx.y * TILE;
    u32 left0 = work.sizes[0].value - first0, left1 = work.sizes[1].value - first1;

    const Stored* from = static_cast<const Stored*>(in.data) + blockIdx.z * in.strides[2];
#pragma unroll
    for (u32 pass = 0; pass < TILE; pass += ROWS) {
        u32 i = pass + threadIdx.y, j = threadIdx.x;
        if (i < left0 && j < left1) tile[i][j] = from[(first0 + i) * in.strides[0] + first1 + j];
    }
    __syncthreads();

    Stored* to = static_cast<Stored*>(out.data) + blockIdx.z * out.strides[2];
#pragma unroll
    for (u32 pass = 0; pass < TILE; pass += ROWS) {
        u32 i = threadIdx.x, j = pass + threadIdx.y;
        if (i < left0 && j < left1) to[first0 + i + (first1 + j) * out.strides[1]] = tile[i][j];
    }
    // end exercise
}
