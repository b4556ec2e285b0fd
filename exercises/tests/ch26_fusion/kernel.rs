use exercises::case;
use minitorch::DType::{self, F32, F64};
use minitorch_kernels::cuda::codegen::{find_index, kernel};
use minitorch_kernels::work::{Load, MapOp, Program, Step, Store, Term};

use super::cpp::require_code;

/// `kernel` is given the statements, so only the dtype of a step matters.
fn step(dtype: DType) -> Step {
    Step {
        op: MapOp::Neg,
        terms: vec![Term::Load(0)],
        compute: dtype,
        dtype,
    }
}

/// `INDEX` in `expected` stands for the lines of `find_index`.
#[track_caller]
fn check(program: Program, lanes: usize, expected: &str, advice: &str) {
    let steps = 0..program.steps.len();
    let statements: Vec<String> = steps.map(|index| format!("step{index}();")).collect();
    let expected = expected.replace("INDEX", &find_index(&program, lanes).join("\n"));
    let case = case!("{lanes} lanes of {program:?}").advice(advice);
    let source = kernel(&program, lanes, &statements);
    require_code(&case, &expected, &source);
    for directive in ["#include \"lanes.cuh\"", "#pragma unroll"] {
        let is_alone = source.lines().any(|line| line.trim() == directive);
        case.require(
            is_alone,
            format!("`{directive}` on a line of its own"),
            &source,
        );
    }
}

#[test]
fn one_load_and_one_store() {
    let program = Program {
        sizes: vec![9],
        loads: vec![Load {
            dtype: F32,
            strides: Some(vec![1]),
        }],
        steps: vec![step(F32)],
        stores: vec![Store {
            step: 0,
            strides: vec![1],
        }],
    };
    let expected = r#"
        #include "lanes.cuh"
        __global__ void fused(
            float* __restrict__ out0,
            const float* __restrict__ in0,
            u64 slowest
        ) {
            INDEX
            auto lanes0 = load_together<4>(in0 + d0, count);
            Lanes<float, 4> results0;
            #pragma unroll
            for (u32 lane = 0; lane < 4; ++lane) {
                float x0 = lanes0.items[lane];
                step0();
                results0.items[lane] = t0;
            }
            store_together(out0 + d0, count, results0);
        }"#;
    check(program, 4, expected, "");
}

#[test]
fn a_number_between_loads_and_two_stores() {
    let program = Program {
        sizes: vec![6, 5],
        loads: vec![
            Load {
                dtype: F64,
                strides: Some(vec![5, 1]),
            },
            Load {
                dtype: F32,
                strides: None,
            },
            Load {
                dtype: F32,
                strides: Some(vec![1, 0]),
            },
        ],
        steps: vec![step(F32), step(F64), step(F32)],
        stores: vec![
            Store {
                step: 1,
                strides: vec![1, 6],
            },
            Store {
                step: 2,
                strides: vec![5, 1],
            },
        ],
    };
    let expected = r#"
        #include "lanes.cuh"
        __global__ void fused(
            double* __restrict__ out0,
            float* __restrict__ out1,
            const double* __restrict__ in0,
            Number<float> in1,
            const float* __restrict__ in2,
            u64 slowest
        ) {
            INDEX
            auto lanes0 = load_each<2>(in0 + d0 * 5 + d1, 5, count);
            float x1 = in1.value;
            auto lanes2 = load_together<2>(in2 + d0, count);
            Lanes<double, 2> results0;
            Lanes<float, 2> results1;
            #pragma unroll
            for (u32 lane = 0; lane < 2; ++lane) {
                double x0 = lanes0.items[lane];
                float x2 = lanes2.items[lane];
                step0();
                step1();
                step2();
                results0.items[lane] = t1;
                results1.items[lane] = t2;
            }
            store_together(out0 + d0 + d1 * 6, count, results0);
            store_each(out1 + d0 * 5 + d1, 5, count, results1);
        }"#;
    let advice = "A store's index and the index of its step differ, and its dtype is its step's.";
    check(program, 2, expected, advice);
}
