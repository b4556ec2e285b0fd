//! The derivative of `permute`.

use super::*;

#[test]
fn agrees_with_finite_differences() {
    for sizes in [[2, 2, 2], [2, 3, 5]] {
        let inputs = [random_leaf(1, &sizes)];
        for dims in [[0, 2, 1], [1, 2, 0], [-1, 0, -2]] {
            let case = case!("permute({dims:?}) of sizes {sizes:?}")
                .advice("The gradient needs the inverse permutation.");
            check_derivative(case, |t| t[0].permute(dims), &inputs);
        }
    }
}
