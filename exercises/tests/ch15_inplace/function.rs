//! The node of a custom function.

use super::*;

#[test]
fn sends_each_gradient_to_its_own_input() -> Result<()> {
    for required in [[true, true], [true, false], [false, true]] {
        let a = leaf(&[2.0], &[]);
        let b = leaf(&[5.0], &[]);
        let inputs = [
            &a.requires_grad_(required[0])?,
            &b.requires_grad_(required[1])?,
        ];
        let case = case!("a * b at (2, 5), which require grad: {required:?}")
            .advice("Drop the gradients of the inputs that have no edge.");
        let product = case.ok(apply(Product { gradients: 2 }, &inputs));
        case.equal(
            Some("ProductBackward"),
            product.grad_fn().as_ref().map(|node| node.name()),
        );
        case.ok(product.backward());
        let expected = |n: usize| {
            if required[n] {
                vec![[5.0, 2.0][n]]
            } else {
                vec![]
            }
        };
        case.equal((expected(0), expected(1)), (grad_of(&a), grad_of(&b)));
    }
    Ok(())
}

#[test]
fn checks_the_count_and_the_saved_tensors() -> Result<()> {
    let a = leaf(&[2.0], &[]);
    let b = zeros(&[])?;
    let product = apply(Product { gradients: 1 }, &[&a, &b])?;
    case!("one gradient for two inputs").refused(product.backward(), &["2 inputs"]);
    let product = apply(Product { gradients: 2 }, &[&a, &b])?;
    b.fill_(1)?;
    case!("a saved input that was overwritten").refused(product.backward(), &["written to"]);
    Ok(())
}
