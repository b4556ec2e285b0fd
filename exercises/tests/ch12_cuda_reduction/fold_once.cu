// Lets one thread call `fold`, and store the result.
#include "../../../kernels/src/cuda/common.cuh"
#include "../../../kernels/src/cuda/reduce/fold.cuh"

template <template <typename> class Reduction, typename T, typename Stored>
__global__ void fold_once(const Pass pass, u64 start, u64 chunk, u32 first, u32 step) {
    using Op = Reduction<T>;
    Op::write(pass.out, 0, fold<Op, Stored>(pass, start, chunk, first, step), true);
}
