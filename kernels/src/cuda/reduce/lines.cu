// One pass of any reduction: a block takes several lines, and a few threads share each.
//
// Its limit: the memory's bandwidth, as long as a row or a line of columns fills a warp.
#include "../common.cuh"
#include "fold.cuh"

// Reduces each chunk of each line by `Reduction<T>`, and stores its state with `Op::write`, at its
// offset in `[outer, chunks, inner]`.
//
// A block has MAX_THREADS threads, and takes one chunk of several neighbouring lines. Whatever is
// contiguous in memory lies along x. So if `pass.inner` is 1, the threads that share a line lie
// along x and the lines along y. Otherwise it is the other way round.
//
// The blocks lie along x. Each chunk has as many as it takes to cover the `outer * inner` lines, so
// the last of them may have threads with no line.
template <template <typename> class Reduction, typename T, typename Stored>
__global__ void reduce_lines(const Pass pass) {
    using Op = Reduction<T>;
    // exercise: cuda-reduction/lines
    __shared__ typename Op::State shares[MAX_THREADS];
    bool is_row = pass.inner == 1;
    u32 sharer = is_row ? threadIdx.x : threadIdx.y, sharers = is_row ? blockDim.x : blockDim.y;
    u32 line = is_row ? threadIdx.y : threadIdx.x, lines = is_row ? blockDim.y : blockDim.x;
    u32 blocks_per_chunk = gridDim.x / u32(pass.chunks);
    u64 chunk = blockIdx.x / blocks_per_chunk;
    u64 result = u64(blockIdx.x % blocks_per_chunk) * lines + line;
    u64 outer = result / pass.inner, inner = result % pass.inner;
    bool is_needed = outer < pass.outer;

    auto state = Op::identity();
    u64 start = outer * pass.len * pass.inner + inner;
    if (is_needed) state = fold<Op, Stored>(pass, start, chunk, sharer, sharers);
    u32 slot = threadIdx.y * blockDim.x + threadIdx.x, gap = is_row ? 1 : lines;
    shares[slot] = state;
    __syncthreads();

    if (!is_needed || sharer > 0) return;
    for (u32 i = 1; i < sharers; ++i) state = Op::combine(state, shares[slot + i * gap]);
    Op::write(pass.out, (outer * pass.chunks + chunk) * pass.inner + inner, state, pass.is_last);
    // end exercise
}
