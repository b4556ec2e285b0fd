//! Counting the edges into each node.

use super::*;

#[test]
fn counts_the_edges_into_each_node() -> Result<()> {
    let shared = leaf(&[1.0], &[]).exp()?;
    let square = shared.mul(&shared)?;
    let _elsewhere = shared.neg()?;
    let root = square.add(&shared)?.grad_fn().unwrap();
    let counts = count_dependencies(&root);
    let shared = shared.grad_fn().unwrap();
    let square = square.grad_fn().unwrap();
    for (name, node, expected) in [
        ("the sum", &root, None),
        ("s * s", &square, Some(&1)),
        ("s", &shared, Some(&3)),
        ("x", &shared.next()[0], Some(&1)),
    ] {
        case!("the node of {name} in s * s + s, where s = x.exp()")
            .advice("Count every edge, but follow a node's own edges only the first time.")
            .equal(expected, counts.get(&node.id()));
    }
    Ok(())
}

#[test]
fn needs_no_stack_for_a_long_chain() {
    let case = case!("the number of nodes below the end of a chain of 10,000 operators");
    let count = on_a_long_chain(|_, end| Ok(count_dependencies(&edge_to(end).node).len()));
    case.equal(10_000, case.ok(count));
}
