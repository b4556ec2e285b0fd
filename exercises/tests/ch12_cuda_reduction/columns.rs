use exercises::case;
use minitorch_kernels::cuda::pass::{PassKernel, Shape};

use crate::arrays::{at_most, on_simulator};
use crate::one_pass::{check_argmax, check_sums, count};

fn shape(vector: usize, sharers: usize) -> Shape {
    let kernel = PassKernel::Columns(vector);
    Shape { kernel, sharers }
}

#[test]
fn sums_vectors_of_columns() {
    check_sums(module_path!(), shape(2, 1), [1, 3, 2], 64);
    check_sums(module_path!(), shape(2, 2), [2, 5, 6], 64);
    check_sums(module_path!(), shape(2, 2), [1, 37, 4], 64);
    check_sums(module_path!(), shape(2, 8), [3, 100, 26], 70);
}

#[test]
fn takes_any_reduction() {
    check_argmax(module_path!(), shape(8, 2), [2, 60, 16], 35);
}

#[test]
fn loads_only_vectors() {
    if !on_simulator() {
        return;
    }
    let case = case!("[1, 16, 64] in float64, with 8 sharers")
        .advice("Read with `load_vector`, and let neighbours along x take neighbouring vectors.");
    let loads = count(&case, shape(2, 8), [1, 16, 64]).global_loads;
    at_most(&case, "loads by warps", 16.0, loads.requests as f64);
    at_most(&case, "sectors", 1024.0 / 4.0, loads.sectors as f64);
}
