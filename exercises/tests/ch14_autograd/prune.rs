//! Running only the nodes that lead to a wanted tensor.

use super::*;

#[test]
fn keeps_both_sides_of_a_diamond() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let y = (x.neg()? + x.mul(5)?)?;
    let case = case!("the gradient of x in -x + 5 * x")
        .advice("Several nodes may have an edge to one node, and all of them are needed.");
    let found = case.ok(grad(&[(&y, None)], &[&x], Graph::Free));
    case.equal(vec![Some(4.0)], numbers(&found));
    Ok(())
}

#[test]
fn reaches_a_wanted_tensor_along_every_path() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let unused = leaf(&[1.0], &[]);
    let square = x.mul(&x)?;
    let y = (&square.neg()?.neg()? * 2 + &square + &x)?;
    let case =
        case!("the gradients of s, x and an unused leaf in 2 * s + s + x, where s = x * x at 3")
            .advice("A node is needed if any one of its edges leads to a needed node.");
    let found = case.ok(grad(&[(&y, None)], &[&square, &x, &unused], Graph::Retain));
    case.equal(vec![Some(3.0), Some(19.0), None], numbers(&found));
    let found = case.ok(grad(&[(&y, None)], &[&x], Graph::Retain));
    case.equal(vec![Some(19.0)], numbers(&found));

    let case = case!("y = y + y, forty times");
    let found = case.ok(grad(&[(&doubled(&x)?, None)], &[&x], Graph::Free));
    case.equal(vec![Some(2_f64.powi(40))], numbers(&found));
    Ok(())
}

#[test]
fn leaves_the_other_nodes_alone() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let w = leaf(&[5.0], &[]);
    let below = x.mul(&x)?;
    let beside = w.mul(&w)?;
    let case = case!("the gradient of a alone in a * b, where a = x * x and b = w * w at w = 5");
    let found = case.ok(grad(
        &[(&below.mul(&beside)?, None)],
        &[&below],
        Graph::Free,
    ));
    case.equal(vec![Some(25.0)], numbers(&found));
    for (name, result) in [("a", below), ("b", beside)] {
        case!("a later backward pass from {name}, whose node should not have run")
            .advice("Only the nodes from which a path leads to a wanted node are needed.")
            .ok(result.backward());
    }
    Ok(())
}

#[test]
fn works_without_a_stack_on_a_long_chain() {
    let case = case!("a chain of 10,000 nodes");
    let found = on_a_long_chain(|x, end| grad(&[(end, None)], &[x], Graph::Free));
    case.equal(vec![Some(1.0)], numbers(&case.ok(found)));
}
