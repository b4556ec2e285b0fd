use exercises::case;
use minitorch_kernels::cuda::codegen::find_index;
use minitorch_kernels::work::Program;

use super::cpp::require_code;

#[track_caller]
fn check(sizes: &[usize], lanes: usize, expected: &str, advice: &str) {
    let program = Program {
        sizes: sizes.to_vec(),
        loads: vec![],
        steps: vec![],
        stores: vec![],
    };
    let case = case!("sizes {sizes:?} and {lanes} lanes").advice(advice);
    require_code(&case, expected, &find_index(&program, lanes).join("\n"));
}

#[test]
fn one_dimension_may_end_inside_a_thread() {
    let expected = "
        u32 index = (u32(blockIdx.x) * 256 + threadIdx.x) * 8;
        u32 d0 = index;
        if (d0 >= slowest) return;
        u32 count = smaller<u32>(8, slowest - d0);";
    check(
        &[37],
        8,
        expected,
        "The only dimension is both the first and the last.",
    );
}

#[test]
fn divides_by_all_the_faster_sizes() {
    let expected = "
        u32 index = (u32(blockIdx.x) * 256 + threadIdx.x) * 2;
        u32 d0 = index % 6;
        u32 d1 = index / 6 % 7;
        u32 d2 = index / 42 % 5;
        u32 d3 = index / 210;
        if (d3 >= slowest) return;
        u32 count = 2;";
    check(
        &[6, 7, 5, 3],
        2,
        expected,
        "A divisor is the product of all the sizes before it.",
    );
}

#[test]
fn a_huge_tensor_needs_64_bits() {
    let expected = "
        u64 index = (u64(blockIdx.x) * 256 + threadIdx.x) * 1;
        u64 d0 = index;
        if (d0 >= slowest) return;
        u32 count = smaller<u64>(1, slowest - d0);";
    check(
        &[5_000_000_000],
        1,
        expected,
        "Ask `index_type`. Only `count` is always a u32.",
    );
}
