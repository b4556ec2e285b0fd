// The common case, fast: operands of one dtype, in contiguous rows. A thread moves 16 bytes of
// each with one instruction, which keeps enough loads in flight to fill the memory bus.
//
// Its limit: the memory's bandwidth. Only moving fewer bytes, by fusing operators, beats it.
#include "../common.cuh"
#include "elements.cuh"
#include "ops.cuh"
#include "work.cuh"

// Returns whether the `count` elements at `address` can move as one vector.
template <typename Stored>
__device__ bool is_vector(const Stored* address, u32 count) {
    return count == Vector<Stored>::SIZE && reinterpret_cast<u64>(address) % 16 == 0;
}

// Computes `Op::apply` for every element of `work`, as `map_strided` does.
//
// The work has two dimensions: `work.sizes[0].value` columns, then rows. A missing one has size 1
// and strides of 0. Along a row the output's stride is 1, and each input's is 1 or 0. Operands in
// memory hold `Stored`, and `convert` turns that into `T` and back. An input may be a constant, or
// may be the output itself.
//
// Each row has `per_row.value` threads, and `threads` is the number for all the rows together. The
// grid lies along x, and its last block may have spare threads. A thread takes the next
// `Vector<Stored>::SIZE` columns of its row, or as many as are left. For each operand it moves them
// as one vector if the operand's stride along the row is 1 and `is_vector` allows it, and otherwise
// one by one.
template <typename Op, typename T, typename Stored>
__global__ void map_vectors(const Work<T> work, const Divisor per_row, u32 threads) {
    // exercise: cuda-kernels/vectors
    constexpr u32 SIZE = Vector<Stored>::SIZE;
    u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= threads) return;
    u32 row = per_row.divide(thread);
    u32 column = (thread - row * per_row.value) * SIZE;
    u32 count = smaller(SIZE, work.sizes[0].value - column);
    auto start = [&](const Operand<T>& operand) {
        u32 offset = column * operand.strides[0] + row * operand.strides[1];
        return static_cast<Stored*>(operand.data) + offset;
    };

    Vector<Stored> loaded[OPERANDS] = {};
#pragma unroll
    for (int i = 1; i <= Op::ARITY; ++i) {
        if (!work.operands[i].data) continue;
        const Stored* from = start(work.operands[i]);
        u32 step = work.operands[i].strides[0];
        if (step == 1 && is_vector(from, count)) {
            loaded[i] = load_vector(from);
        } else {
#pragma unroll
            for (u32 j = 0; j < SIZE; ++j) {
                if (j < count) loaded[i].items[j] = from[j * step];
            }
        }
    }

    Vector<Stored> results;
#pragma unroll
    for (u32 j = 0; j < SIZE; ++j) {
        T in[OPERANDS] = {};
#pragma unroll
        for (int i = 1; i <= Op::ARITY; ++i) {
            const Operand<T>& input = work.operands[i];
            in[i] = input.data ? convert<T>(loaded[i].items[j]) : input.constant.value;
        }
        results.items[j] = convert<Stored>(Op::apply(in[1], in[2], in[3], work.parameter.value));
    }

    Stored* to = start(work.operands[0]);
    if (is_vector(to, count)) {
        store_vector(to, results);
    } else {
#pragma unroll
        for (u32 j = 0; j < SIZE; ++j) {
            if (j < count) to[j] = results.items[j];
        }
    }
    // end exercise
}
