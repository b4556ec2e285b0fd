//! The derivative of `cat`.

use minitorch::dispatch::{KeySet, Value};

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

/// Until chapter 20, the real kernel refuses such a tensor. So the call goes to a kernel that passes
/// over it, at the key of a device that these tests do not otherwise use.
#[test]
fn a_tensor_of_sizes_0_need_not_have_the_dimension() -> Result<()> {
    let cat = minitorch::dispatcher().find("aten::cat").unwrap();
    cat.register(Key::PrivateUse1, |call| {
        let parts = call.tensors().filter(|x| x.sizes() != [0]);
        let parts: Vec<Tensor> = parts.cloned().collect();
        Ok(vec![Tensor::cat_with(&parts, 1)?].into())
    })?;
    let tensors = [leaf(&[], &[0]), leaf(&[1.0, 2.0], &[2, 1])];
    let keys = KeySet::from(Key::Autograd) | KeySet::from(Key::PrivateUse1);
    let case = case!("tensors of sizes [0] and [2, 1] joined along 1").advice(
        "A tensor of sizes [0] has no dimension 1. Its gradient is zeros of its own sizes.",
    );
    let outputs = case.ok(cat.dispatch(keys, &[Value::Tensors(&tensors), Value::Int(1)]));
    case.ok(outputs[0].sum()?.backward());
    for x in &tensors {
        let grad = x.grad().unwrap_or_else(|| case.fail("a gradient", "none"));
        case.equal(x.sizes(), grad.sizes());
    }
    Ok(())
}
