//! The derivative of a sum.

use super::*;

#[test]
fn agrees_with_finite_differences() {
    for sizes in [[3, 3, 3], [2, 3, 5]] {
        for dims in [&[0][..], &[1], &[-1], &[0, 2], &[]] {
            for keepdim in [true, false] {
                let case = case!("sizes {sizes:?} summed over {dims:?}, with keepdim = {keepdim}")
                    .advice("Put the summed dimensions back with size 1, and then expand.");
                let sum = |t: &[Tensor]| t[0].sum_dims_options(dims).keepdim(keepdim).call();
                check_derivative(case, sum, &[random_leaf(1, &sizes)]);
            }
        }
    }
}

#[test]
fn saves_no_tensor() -> Result<()> {
    let total = random_leaf(2, &[3]).sum()?;
    let case = case!("two backward passes through one sum")
        .advice("Move a copy of the sizes into the closure, and do not save `x`.");
    case.ok(total.backward());
    case.ok(total.backward());
    Ok(())
}
