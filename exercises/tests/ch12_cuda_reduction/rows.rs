use exercises::case;
use minitorch_kernels::cuda::pass::{PassKernel, Shape};

use crate::arrays::{at_most, on_simulator};
use crate::one_pass::{check_argmax, check_sums, count};

fn shape(sharers: usize) -> Shape {
    let kernel = PassKernel::Rows;
    Shape { kernel, sharers }
}

#[test]
fn sums_each_chunk_of_each_row() {
    check_sums(module_path!(), shape(32), [1, 5, 1], 100);
    check_sums(module_path!(), shape(64), [3, 130, 1], 200);
    check_sums(module_path!(), shape(64), [2, 500, 1], 200);
}

#[test]
fn takes_any_reduction() {
    check_argmax(module_path!(), shape(64), [2, 230, 1], 100);
}

#[test]
fn neighbouring_threads_read_neighbours() {
    if !on_simulator() {
        return;
    }
    let case = case!("2 rows of 512 float64").advice("Let the threads take elements in turn.");
    let loads = count(&case, shape(64), [2, 512, 1]).global_loads;
    at_most(&case, "sectors", 1024.0 / 4.0, loads.sectors as f64);
}
