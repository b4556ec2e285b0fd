//! Placing a gradient on a stand-in for the storage.

use super::*;

#[test]
fn gives_as_strided_its_derivative() {
    let repeats = "These windows overlap, so the gradients for one position must add up.";
    let layouts: [(&[usize], &[usize], i64, &str); 5] = [
        (&[3], &[1], 2, ""),
        (&[2, 3], &[1, 2], 1, ""),
        (&[2, 3], &[0, 2], 1, ""),
        (&[3, 2], &[1, 1], 0, repeats),
        (&[2, 3], &[2, 1], 2, repeats),
    ];
    for (sizes, strides, offset, advice) in layouts {
        let case =
            case!("7 elements seen with sizes {sizes:?}, strides {strides:?}, offset {offset}")
                .advice(advice);
        let view = |t: &[Tensor]| t[0].as_strided_with(sizes, strides, offset);
        check_derivative(case, view, &[random_leaf(1, &[7])]);
    }
}

#[test]
fn works_on_the_gradient_s_device() -> Result<()> {
    let x = Tensor::empty_with([7], None, minitorch::Device::Meta, None)?.requires_grad_(true)?;
    let windows = x.as_strided_with([3, 2], [1, 1], 0)?;
    case!("overlapping windows of a tensor on Meta")
        .advice("Make the index on the device of the tensor that it indexes.")
        .ok(windows.sum()?.backward());
    Ok(())
}
