//! Running a node, and freeing what it saved.

use super::*;

/// Returns a node that triples the gradient where that is needed. Its function owns `held`.
fn tripling(held: Arc<()>) -> Arc<Node> {
    let x = leaf(&[1.0], &[]);
    Node::operator(
        "Triple".to_owned(),
        &x,
        vec![edge_to(&x)],
        move |_, grad, needed| {
            let _owned = &held;
            Ok(vec![needed[0].then_some(grad.mul(3)?)])
        },
    )
}

#[test]
fn frees_the_function_only_if_it_saves_and_the_graph_is_not_kept() {
    for (is_saving, keep_graph) in [(false, false), (false, true), (true, true), (true, false)] {
        let case = case!("a node with has_saved_tensors = {is_saving}, keep_graph = {keep_graph}")
            .advice("Take the function out only if both conditions say so. Otherwise clone it.");
        let held = Arc::new(());
        let node = tripling(held.clone());
        if is_saving {
            node.mark_as_saving();
        }
        let gradient = [Some(number(2.0))];
        let first = case.ok(node.apply(&gradient, &[true], keep_graph));
        case.equal(vec![Some(6.0)], numbers(&first));

        let must_free = is_saving && !keep_graph;
        let state = |is_freed| if is_freed { "freed" } else { "kept" };
        case.equal(state(must_free), state(Arc::strong_count(&held) == 1));
        let second = node.apply(&gradient, &[false], keep_graph);
        if must_free {
            case.refused(second, &["Triple has already run"]);
        } else {
            case.equal(vec![None], numbers(&case.ok(second)));
        }
    }
}

#[test]
fn holds_no_lock_while_the_function_runs() {
    println!("If this test never ends, `apply` still holds the lock when it calls the function.");
    let x = leaf(&[1.0], &[]);
    let node = Node::operator("Again".to_owned(), &x, vec![edge_to(&x)], |node, _, _| {
        node.call(&[None])
    });
    let case = case!("a backward function that calls its own node");
    let gradients = case.ok(node.apply(&[Some(number(1.0))], &[true], true));
    case.equal(vec![None], numbers(&gradients));
}
