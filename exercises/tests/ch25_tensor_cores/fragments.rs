use exercises::{Symptom, case};
use minitorch_kernels::cuda::TensorRung::Fragments;
use minitorch_kernels::element::f16;

use crate::arrays::on_simulator;
use crate::infinities::check_infinities;
use crate::products::{check_bfloat16, check_rung, product};

#[test]
fn a_single_instruction() {
    let advice = [(
        Symptom::WrongValue,
        "Compare what each lane fetches with the table above `mma_m16n8k8` in pipeline.cuh.",
    )];
    check_rung(module_path!(), Fragments, &[product(16, 8, 8)], &advice);
}

#[test]
fn multiplies_any_sizes() {
    let products = [
        product(1, 1, 1),
        product(2, 3, 4),
        product(3, 2, 0),
        product(9, 3, 5).accumulating(),
        product(3, 5, 7).transposing(true, true),
        product(5, 4, 3).with_strides([7, 2], [0, 3]),
        product(3, 5, 70),
        product(35, 43, 17),
        product(3, 5, 9).batched(3, 27, 0),
    ];
    let advice = [
        (
            Symptom::MissingThreads,
            "A lane whose element lies outside its matrix still takes part, with a zero.",
        ),
        (
            Symptom::OutOfBounds,
            "Check each element of a pair by itself: the second may lie outside.",
        ),
    ];
    check_rung(module_path!(), Fragments, &products, &advice);
}

#[test]
fn multiplies_bfloat16() {
    check_bfloat16(module_path!(), Fragments, product(17, 9, 20));
}

#[test]
fn pads_both_factors_with_zeros() {
    let sizes = [[2, 3, 3], [3, 2, 12]];
    check_infinities::<f16>(module_path!(), &sizes, |work| Fragments.run(work));
}

#[test]
fn uses_the_tensor_cores() {
    if !on_simulator() {
        return;
    }
    let product = product(16, 32, 24);
    let case = case!("{product}").advice("Each of four warps takes three steps of 8 along k.");
    let count = product.count(&case, Fragments).matrix_products;
    case.require(count == 12, "12 calls of mma_m16n8k8", count);
}
