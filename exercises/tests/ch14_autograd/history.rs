//! Linking each result to its node.

use super::*;

#[test]
fn gives_each_differentiable_result_its_own_input_of_one_node() -> Result<()> {
    let multiples = define_multiples("linked")?;
    derive_multiples(&multiples)?;
    let case = case!("an operator that returns x > 0, 2 * x and 3 * x, at x = 5");
    let results = case.ok(multiples.call(&[(&leaf(&[5.0], &[])).into()], &[]));
    case.equal(
        vec![false, true, true],
        results.iter().map(Tensor::requires_grad).collect(),
    );
    case.equal((10.0, 15.0), (results[1].item()?, results[2].item()?));
    let nodes = [1, 2].map(|n| edge_to(&results[n]).node);
    case.equal(
        ("LinkedBackward0", 3),
        (nodes[0].name(), nodes[0].num_inputs()),
    );
    case.equal(nodes[0].id(), nodes[1].id());
    case.advice("A result's `input_nr` is its place among all the results, masks included.")
        .equal([1, 2], [1, 2].map(|n| results[n].output_nr()));
    Ok(())
}

#[test]
fn returns_plain_results_if_there_is_no_node() -> Result<()> {
    let multiples = define_multiples("unlinked")?;
    register_derivative(multiples.operator(), |_, _| Ok(()))?;
    let case = case!("an operator with three results, whose derivative adds no edge");
    let results = case.ok(multiples.call(&[(&leaf(&[5.0], &[])).into()], &[]));
    case.equal(
        vec![false; 3],
        results.iter().map(Tensor::requires_grad).collect(),
    );
    Ok(())
}
