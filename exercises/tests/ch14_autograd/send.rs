//! Running one node, and pairing its edges with their gradients.

use super::*;

fn evaluate(task: &GraphTask, node: &Arc<Node>) -> Result<Vec<(Edge, Option<Tensor>)>> {
    let mut buffer = InputBuffer::new(node);
    buffer.add(0, Some(number(2.0)))?;
    no_grad(|| task.evaluate(node, buffer))
}

#[test]
fn returns_every_edge_with_a_gradient_that_fits_its_tensor() -> Result<()> {
    let x = leaf(&[1.0], &[]);
    let y = leaf(&[1.0], &[]);
    let single = Tensor::ones(())?.requires_grad_(true)?;
    let next = [&x, &y, &single].map(edge_to).to_vec();
    let ids: Vec<_> = next.iter().map(|edge| edge.node.id()).collect();
    let node = Node::operator("Fan".to_owned(), &x, next, |_, grad, _| {
        Ok(vec![Some((grad * 3)?), None, Some((grad * 5)?)])
    });
    let case = case!("a node that sends 6, `None` and 10 along its three edges")
        .advice("Return each needed edge, even one that carries `None`: its node waits for it.");
    let sent = case.ok(evaluate(&GraphTask::new(Graph::Free), &node));
    case.equal(ids, sent.iter().map(|(edge, _)| edge.node.id()).collect());
    let gradients: Vec<_> = sent.into_iter().map(|(_, gradient)| gradient).collect();
    case.equal(vec![Some(6.0), None], numbers(&gradients[..2]));
    let case = case!("a float64 gradient for a float32 tensor").advice("Pass it through `fit`.");
    case.equal(Some(DType::F32), gradients[2].as_ref().map(Tensor::dtype));
    Ok(())
}

#[test]
fn keeps_the_graph_unless_the_pass_frees_it() -> Result<()> {
    for graph in [Graph::Free, Graph::Retain, Graph::Create] {
        let x = leaf(&[3.0], &[]);
        let node = edge_to(&x.mul(&x)?).node;
        let task = GraphTask::new(graph);
        let case = case!("whether the node of x * x can run again after a pass with {graph:?}");
        case.ok(evaluate(&task, &node));
        case.equal(graph != Graph::Free, evaluate(&task, &node).is_ok());
    }
    Ok(())
}

#[test]
fn leaves_out_the_edges_that_the_pass_does_not_need() {
    let edges = [1.0, 2.0].map(|value| edge_to(&leaf(&[value], &[])));
    let flags = Arc::new(Mutex::new(Vec::new()));
    let log = flags.clone();
    let node = Node::operator(
        "Fan".to_owned(),
        &number(0.0),
        edges.to_vec(),
        move |_, grad, needed| {
            log.lock().unwrap().push(needed.to_vec());
            Ok(vec![Some((grad * 3)?), Some((grad * 5)?)])
        },
    );
    let needing =
        |nodes: &[NodeId]| GraphTask::new(Graph::Free).only(nodes.iter().copied().collect());

    let case = case!("a node that sends 6 and 10, when only the second edge is needed");
    let sent = case.ok(evaluate(&needing(&[edges[1].node.id()]), &node));
    case.equal(
        vec![edges[1].node.id()],
        sent.iter().map(|(edge, _)| edge.node.id()).collect(),
    );
    case.equal(vec![Some(10.0)], numbers(&[sent[0].1.clone()]));
    case.equal(vec![vec![false, true]], flags.lock().unwrap().clone());

    let case = case!("how often that node has run, after a second pass that needs neither edge");
    case.require(
        case.ok(evaluate(&needing(&[]), &node)).is_empty(),
        "no edges",
        "some",
    );
    case.equal(1, flags.lock().unwrap().len());
}
