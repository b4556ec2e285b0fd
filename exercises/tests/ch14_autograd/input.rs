//! Giving a recorder one input's formula.

use super::*;

fn node_of(case: &exercises::Case, recorder: Recorder) -> Arc<Node> {
    let node = case.ok(recorder.into_named_node("Test".to_owned()));
    case.ok(node.ok_or("the recorder has no edge"))
}

#[test]
fn adds_an_edge_and_a_formula_for_each_input_that_requires_grad() {
    let x = leaf(&[7.0], &[]);
    let y = leaf(&[2.0], &[]);
    let mut recorder = Recorder::new(&number(0.0));
    recorder.input(&x, [&x, &y], |grad, [x, y]| grad * (x - y));
    recorder.input(&number(1.0), [], |grad, []| grad * 1000);
    recorder.input(&y, [], |grad, []| -grad);
    let case = case!("the formulas grad * (7 - 2), grad * 1000 for a constant, and -grad, given 3");
    let node = node_of(&case, recorder);
    let expected = [&x, &y].map(|leaf| edge_to(leaf).node.id()).to_vec();
    case.equal(expected, node.next().iter().map(|next| next.id()).collect());
    let gradients = case.ok(no_grad(|| node.call(&[Some(number(3.0))])));
    case.equal(vec![Some(15.0), Some(-3.0)], numbers(&gradients));
}

#[test]
fn saves_through_the_recorder_and_only_for_an_input_with_an_edge() {
    let x = leaf(&[7.0], &[]);
    for (input, must_save) in [(number(1.0), false), (x.clone(), true)] {
        let mut recorder = Recorder::new(&number(0.0));
        recorder.input(&x, [], |grad, []| -grad);
        recorder.input(&input, [&x], |grad, [x]| grad * x);
        let advice = if must_save {
            "Keep each tensor with `self.save`. A clone in the closure is never checked or freed."
        } else {
            "Look for the input's edge before you save anything."
        };
        let case = case!("whether anything is saved for the input {input}").advice(advice);
        let node = node_of(&case, recorder);
        let needed = vec![true; node.next().len()];
        let run = || no_grad(|| node.apply(&[Some(number(1.0))], &needed, false));
        case.ok(run());
        case.equal(must_save, run().is_err());
    }
}
