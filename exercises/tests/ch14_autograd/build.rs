//! Turning a recorder into a node.

use super::*;

/// Returns a recorder whose formula multiplies the gradient of `x` by the saved `factor`, if any.
fn recorder(x: &Tensor, factor: Option<&Tensor>) -> Recorder {
    let mut recorder = Recorder::new(&number(0.0));
    let factor = factor.map(|factor| recorder.save(factor));
    recorder.inputs([Some(x)], move |grads, saved, _| {
        let factor = saved.get_optional(factor)?.unwrap_or_else(|| number(1.0));
        Ok([grads[0].as_ref().map(|grad| grad * factor).transpose()?])
    });
    recorder
}

#[test]
fn gives_no_node_without_an_edge() {
    let case = case!("a call whose input requires no grad");
    let node = case.ok(recorder(&number(1.0), None).into_named_node("Scale".to_owned()));
    case.require(node.is_none(), "no node", "a node");
}

#[test]
fn gives_a_node_that_runs_the_formulas() {
    let x = leaf(&[1.0], &[]);
    let recorder = recorder(&x, Some(&number(5.0)));
    let case = case!("a formula that multiplies by a saved 5, given 3");
    let node = case.ok(recorder.into_named_node("Scale".to_owned()));
    let node = case.ok(node.ok_or("there is no node"));
    case.equal(("Scale", 1), (node.name(), node.num_inputs()));
    case.equal(
        vec![edge_to(&x).node.id()],
        node.next().iter().map(|it| it.id()).collect(),
    );
    let gradients = case.ok(no_grad(|| node.call(&[Some(number(3.0))])));
    case.equal(vec![Some(15.0)], numbers(&gradients));
}

#[test]
fn marks_the_node_only_if_it_saves() {
    for factor in [None, Some(number(2.0))] {
        let case = case!("whether a node that saved {factor:?} can run twice")
            .advice("Call `mark_as_saving` if there are saved tensors, and only then.");
        let recorder = recorder(&leaf(&[1.0], &[]), factor.as_ref());
        let node = case.ok(recorder.into_named_node("Scale".to_owned()));
        let node = case.ok(node.ok_or("there is no node"));
        let run = || no_grad(|| node.apply(&[Some(number(1.0))], &[true], false));
        case.ok(run());
        case.equal(factor.is_none(), run().is_ok());
    }
}

#[test]
fn expects_the_version_that_the_call_left() -> Result<()> {
    let result = number(0.0);
    let mut recorder = Recorder::new(&result);
    let ticket = recorder.save(&result);
    recorder.inputs([Some(&leaf(&[1.0], &[]))], move |_, saved, _| {
        Ok([Some(number(saved.expected_version(ticket) as f64))])
    });
    result.fill_(5)?;
    let case = case!("the saved version of a result that the call wrote after it was saved")
        .advice("Each saved tensor must `note_version`.");
    let node = case.ok(recorder.into_named_node("Write".to_owned()));
    let node = case.ok(node.ok_or("there is no node"));
    let got = numbers(&case.ok(node.call(&[Some(number(1.0))])));
    case.equal(vec![Some(result.storage().version() as f64)], got);
    Ok(())
}
