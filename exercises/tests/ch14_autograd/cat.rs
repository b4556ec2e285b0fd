//! The derivative of `cat`.

use super::*;

#[test]
fn agrees_with_finite_differences() {
    let lists: [(&[&[usize]], i64); 4] = [
        (&[&[2], &[3], &[1]], 0),
        (&[&[2, 1], &[2, 3], &[2, 2]], 1),
        (&[&[2, 1], &[2, 3]], -1),
        (&[&[2, 1], &[2, 0], &[2, 3]], 1),
    ];
    for (sizes, dim) in lists {
        let inputs: Vec<_> = sizes.iter().map(|sizes| random_leaf(1, sizes)).collect();
        let case = case!("tensors of sizes {sizes:?} joined along {dim}")
            .advice("Each tensor's stretch starts where the one before it ends.");
        check_derivative(case, |t| Tensor::cat_with(t, dim), &inputs);
    }
}

#[test]
fn steps_over_a_tensor_that_requires_no_grad() {
    let constant = Tensor::from_slice(&[1.0, 2.0], &[2]).unwrap();
    let joined = |t: &[Tensor]| Tensor::cat(&[constant.clone(), t[0].clone()]);
    let case = case!("a constant of sizes [2], joined with a leaf of sizes [3]");
    check_derivative(case, joined, &[random_leaf(2, &[3])]);
}
