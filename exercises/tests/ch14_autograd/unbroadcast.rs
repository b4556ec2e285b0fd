//! Summing a gradient over what broadcasting repeated.

use super::*;

#[test]
fn sums_over_every_use_of_an_element() -> Result<()> {
    let incoming = Tensor::from_slice(&[1.0, 2.0, 3.0, 10.0, 20.0, 30.0], &[1, 2, 3])?;
    for (sizes, expected) in [
        (&[][..], &[66.0][..]),
        (&[3], &[11.0, 22.0, 33.0]),
        (&[2, 1], &[6.0, 60.0]),
        (&[1, 1, 3], &[11.0, 22.0, 33.0]),
        (&[2, 3], &[1.0, 2.0, 3.0, 10.0, 20.0, 30.0]),
    ] {
        let case = case!("sizes {sizes:?} expanded to [1, 2, 3], given [1, 2, 3, 10, 20, 30]")
            .advice("Sum over the dimensions added in front, and over those of size 1.");
        let x = random_leaf(2, sizes);
        case.ok(x
            .expand([1, 2, 3])?
            .backward_with(Some(&incoming), Graph::Free));
        case.equal(Some(sizes), x.grad().as_ref().map(Tensor::sizes));
        case.close(expected, &grad_of(&x), 0.0);
    }
    let case = case!("sizes [2, 1] expanded to [2, 0]")
        .advice("A size of 1 may be broadcast to 0, and is summed over then too.");
    let x = random_leaf(3, &[2, 1]);
    let expanded = x.expand([2, 0])?;
    case.ok(expanded.backward_with(Some(&expanded.ones_like()?), Graph::Free));
    case.close(&[0.0, 0.0], &grad_of(&x), 0.0);
    Ok(())
}
