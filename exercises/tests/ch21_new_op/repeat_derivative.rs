//! The derivative of `repeat`: each element gets the sum of its copies' gradients.

use exercises::case;
use minitorch::Result;
use minitorch::autograd::gradgradcheck;

use crate::repeat::{CALLS, counting, sources};

#[test]
fn adds_up_the_copies() -> Result<()> {
    for (sizes, counts) in CALLS {
        let (result_sizes, places) = sources(sizes, counts);
        let x = counting(sizes)?.requires_grad_(true)?;
        let weights = counting(&result_sizes)?.square()?;
        let mut expected = vec![0.0; x.numel()];
        for (place, weight) in places.into_iter().zip(weights.to_vec::<f64>()?) {
            expected[place] += weight;
        }

        let case = case!("the gradient of sizes {sizes:?} repeated by {counts:?}, from 1, 4, 9...");
        case.ok(x.repeat(counts)?.mul(&weights)?.sum()?.backward());
        let grad = x.grad().unwrap_or_else(|| case.fail("a gradient", "none"));
        case.equal(sizes, grad.sizes());
        case.equal(expected, grad.to_vec()?);
    }
    Ok(())
}

#[test]
fn can_be_differentiated_again() -> Result<()> {
    let case = case!("the second derivatives of x.repeat([2, 1, 3]).transpose(0, 2).square()");
    let tiled = |x: &[minitorch::Tensor]| x[0].repeat([2, 1, 3])?.transpose(0, 2)?.square();
    case.ok(gradgradcheck(tiled, &[counting(&[2, 2])?]));
    Ok(())
}
