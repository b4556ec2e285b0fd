//! Chapter 26: tracing a function, and fusing its elementwise operators.
//!
//! The modules named after exercises test one pass each. `hazards` and `programs` then hold the whole
//! compiler to what the function gives uncompiled.

#[path = "../support/device_arrays.rs"]
#[expect(dead_code, reason = "nothing is counted here")]
mod arrays;
#[path = "../support/fused.rs"]
mod fused;
#[path = "../support/cuda.rs"]
mod support;

mod access;
mod adam_kernel;
mod add_node;
mod add_value;
mod boundary;
mod cache;
mod can_fuse;
mod cpp;
mod dead_code;
mod find_index;
mod formula;
mod groups;
mod guards;
mod hazards;
mod kernel;
mod last_uses;
mod levels;
mod loops;
mod loss_kernel;
mod lower;
mod new_node;
mod plan;
mod private;
mod program;
mod programs;
mod random_program;
mod record;
mod run;
mod slots;
mod statement;
mod trace;
mod values;

use std::sync::Arc;

use exercises::{Case, random_f32};
use minitorch::dispatch::Operator;
use minitorch::fusion::Graph;
use minitorch::{Result, Tensor, dispatcher};

/// A function to compile.
type Function = fn(&[Tensor]) -> Result<Vec<Tensor>>;

/// Returns numbers between -2 and 2 on the CPU.
fn random(seed: u64, sizes: &[usize]) -> Tensor {
    Tensor::from_slice(&random_f32(seed, sizes.iter().product()), sizes).unwrap()
}

/// Returns a fake tensor with a storage of its own.
fn fake(sizes: &[usize]) -> Tensor {
    random(0, sizes).to_fake().unwrap()
}

fn operator(name: &str) -> Arc<Operator> {
    dispatcher().find(name).unwrap()
}

/// Traces a function of two `[3, 3]` matrices and a `[3]` row.
fn traced(function: Function) -> Graph {
    let inputs = [&random(1, &[3, 3]), &random(2, &[3, 3]), &random(3, &[3])];
    Graph::capture(function, &inputs).unwrap()
}

fn lowered(function: Function) -> Graph {
    let mut graph = traced(function);
    graph.lower();
    graph
}

/// Returns the graph's calls as text, such as `%3 = mul(%0, 2)`.
fn calls(graph: &Graph) -> Vec<String> {
    graph.nodes.iter().map(|node| node.to_string()).collect()
}

/// Fails unless the tensors have the same dtypes, sizes and elements. A NaN matches any other.
#[track_caller]
fn require_same(case: &Case, expected: &[Tensor], got: &[Tensor]) {
    case.equal(expected.len(), got.len());
    for (index, (expected, got)) in expected.iter().zip(got).enumerate() {
        let kind = |x: &Tensor| format!("tensor {index} to be {}{:?}", x.dtype(), x.sizes());
        case.equal(kind(expected), kind(got));
        let [expected, got] = [expected, got].map(|x| case.ok(x.to_scalars()));
        let differs = |&at: &usize| {
            expected[at] != got[at] && expected[at].to_string() != got[at].to_string()
        };
        if let Some(at) = (0..got.len()).find(differs) {
            case.fail(
                format!("{} at element {at} of tensor {index}", expected[at]),
                got[at],
            );
        }
    }
}
