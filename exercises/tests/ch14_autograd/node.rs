//! Making a node from a backward function.

use super::*;

#[test]
fn has_its_name_its_edges_and_an_input_for_each_result() {
    let leaves = [leaf(&[1.0], &[]), leaf(&[2.0], &[])];
    let next: Vec<_> = leaves.iter().map(edge_to).collect();
    let ids: Vec<_> = next.iter().map(|edge| edge.node.id()).collect();
    let results = [number(1.0), number(2.0), number(3.0)];
    let node = Node::operator("Three".to_owned(), &results[..], next, |_, _, _| {
        Ok(Vec::new())
    });
    let case = case!("a node named Three, with three results and two edges");
    case.equal(("Three", 3), (node.name(), node.num_inputs()));
    case.equal(ids, node.next().iter().map(|next| next.id()).collect());
}

#[test]
fn hands_the_gradient_to_its_backward_function() {
    let x = leaf(&[1.0], &[]);
    let next = vec![edge_to(&x), edge_to(&x)];
    let node = Node::operator("Scale".to_owned(), &x, next, |node, grad, needed| {
        let first = grad.mul(node.name().len() as i64)?;
        Ok(vec![Some(first), Some(grad.mul(needed.len() as i64)?)])
    });
    let case = case!("a node that multiplies by 5 and by 2, given the gradient 7")
        .advice("Store a closure in the node's field `backward`.");
    let gradients = case.ok(node.call(&[Some(number(7.0))]));
    case.equal(vec![Some(35.0), Some(14.0)], numbers(&gradients));

    let case = case!("a node with two edges, given no gradient")
        .advice("Return a `None` for each edge, and not for each input.");
    case.equal(vec![None, None], numbers(&case.ok(node.call(&[None]))));
}
