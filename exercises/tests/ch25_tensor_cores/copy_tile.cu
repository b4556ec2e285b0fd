// Copies one tile into shared memory, and from there to `out` in the order of its lines.
#include "../../../kernels/src/cuda/common.cuh"
#include "../../../kernels/src/cuda/tensor_cores/tile.cuh"

// A layout that shows whether the copy asks where a vector belongs.
struct Rotated {
    template <u32 WIDTH>
    __device__ static u32 place(u32 line, u32 vector) {
        return (vector + line + 1) % WIDTH;
    }
};

template <bool ALONG_K>
__global__ void copy_tile(i16* out, const i16* corner, u64 stride, u32 rows, u32 depth) {
    using Copied = Tile<i16, 128, ALONG_K, Rotated>;
    __shared__ Copied tile;
    tile.start_copy(corner, stride, rows, depth);
    commit_copies();
    wait_for_copies();
    __syncthreads();
    for (u32 i = threadIdx.x; i < Copied::LINES * Copied::WIDTH; i += THREADS) {
        store_vector(out + 8 * i, tile.vectors[tile.index(i / Copied::WIDTH, i % Copied::WIDTH)]);
    }
}
