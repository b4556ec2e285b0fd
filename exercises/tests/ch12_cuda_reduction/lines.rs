use exercises::case;
use minitorch_kernels::cuda::pass::{PassKernel, Shape};

use crate::arrays::{at_most, on_simulator};
use crate::one_pass::{check_argmax, check_sums, count};

fn shape(sharers: usize) -> Shape {
    let kernel = PassKernel::Lines;
    Shape { kernel, sharers }
}

#[test]
fn sums_short_rows() {
    check_sums(module_path!(), shape(1), [2, 3, 1], 64);
    check_sums(module_path!(), shape(4), [3, 10, 1], 64);
    check_sums(module_path!(), shape(8), [35, 21, 1], 9);
}

#[test]
fn sums_columns() {
    check_sums(module_path!(), shape(1), [2, 0, 3], 64);
    check_sums(module_path!(), shape(2), [2, 3, 5], 64);
    check_sums(module_path!(), shape(8), [3, 45, 13], 20);
    check_sums(module_path!(), shape(128), [1, 150, 2], 200);
}

#[test]
fn takes_any_reduction() {
    check_argmax(module_path!(), shape(8), [2, 23, 3], 10);
}

#[test]
fn neighbouring_threads_read_neighbours() {
    if !on_simulator() {
        return;
    }
    for sizes in [[32, 32, 1], [1, 32, 32]] {
        let case = case!("{sizes:?} in float64, with 8 sharers")
            .advice("Whatever is contiguous in memory lies along x, and sharers take turns.");
        let loads = count(&case, shape(8), sizes).global_loads;
        at_most(&case, "sectors", 1024.0 / 4.0, loads.sectors as f64);
    }
}
