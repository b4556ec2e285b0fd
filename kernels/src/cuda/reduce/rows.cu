// One pass of any reduction along long contiguous rows.
//
// Its limit: the memory's bandwidth.
#include "../common.cuh"
#include "block.cuh"
#include "fold.cuh"

// Reduces each chunk of each row by `Reduction<T>`. `pass.inner` is 1.
//
// The grid has a block for each chunk of each row. A block's threads lie along x, number a multiple
// of 32, and read neighbouring elements. `Op::write(pass.out, offset, state, pass.is_last)` stores
// a result, at its offset in `[outer, chunks]`.
template <template <typename> class Reduction, typename T, typename Stored>
__global__ void reduce_rows(const Pass pass) {
    using Op = Reduction<T>;
    // exercise: cuda-reduction/rows
    u64 row = blockIdx.x / u32(pass.chunks), chunk = blockIdx.x % u32(pass.chunks);
    auto state = fold<Op, Stored>(pass, row * pass.len, chunk, threadIdx.x, blockDim.x);
    state = block_reduce<Op>(state);
    if (threadIdx.x == 0) Op::write(pass.out, blockIdx.x, state, pass.is_last);
    // end exercise
}
