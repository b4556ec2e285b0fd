//! Recording a call that has one result.

use super::*;

fn graph(node: &Node) -> String {
    let next: Vec<_> = node.next().iter().map(|node| graph(node)).collect();
    format!("{}({})", node.name(), next.join(", "))
}

#[test]
fn links_each_result_to_its_inputs() {
    let x = leaf(&[1.0, 2.0], &[2]);
    let case =
        case!("(x * 3).exp() + x").advice("Return what `finish` gives, not the plain output.");
    let y = case.ok(x.mul(3).and_then(|y| y.exp()?.add(&x)));
    let expected = "AddBackward0(ExpBackward0(MulBackward0(AccumulateGrad())), AccumulateGrad())";
    case.equal(
        Some(expected),
        y.grad_fn().map(|node| graph(&node)).as_deref(),
    );
    case.close(
        &[3_f64.exp() + 1.0, 6_f64.exp() + 2.0],
        &case.ok(y.to_vec::<f64>()),
        1e-12,
    );
}

#[test]
fn does_not_record_what_a_kernel_does_inside() -> Result<()> {
    let double = Overload::define("ch14::double(Tensor x) -> Tensor")?;
    let runs = Arc::new(Mutex::new(Vec::new()));
    let log = runs.clone();
    double.register(Key::Cpu, move |call| {
        let doubled = call.arg::<&Tensor>(0)?.mul(2)?;
        log.lock().unwrap().push(doubled.requires_grad());
        Ok([doubled].into_iter().collect())
    })?;
    register_derivative(double.operator(), |node, call| {
        node.input(call.arg(0)?, [], |grad, []| grad * 2);
        Ok(())
    })?;
    let case = case!("an operator whose kernel calls `mul`");
    let outputs = case.ok(double.call(&[(&leaf(&[1.0], &[])).into()], &[]));
    let runs = runs.lock().unwrap().clone();
    case.require(runs.len() == 1, "one run of the kernel", runs.len());
    case.clone()
        .advice(
            "`below_autograd` keeps a kernel's own calls out of the graph; `redispatch` does not.",
        )
        .require(
            !runs[0],
            "the inner `mul` not to be recorded",
            "a node for it",
        );
    let node = outputs[0].grad_fn();
    case.equal(
        Some("DoubleBackward0(AccumulateGrad())"),
        node.map(|node| graph(&node)).as_deref(),
    );
    Ok(())
}

#[test]
fn leaves_masks_and_indices_alone() {
    let x = leaf(&[1.0, -2.0], &[2]);
    for (what, result) in [("x > 0", x.gt(0)), ("x.argmax()", x.argmax(None))] {
        let case = case!("whether {what} requires grad").advice("Look at the output's dtype.");
        case.equal(false, case.ok(result).requires_grad());
    }
}

#[test]
fn an_operator_may_have_no_output() -> Result<()> {
    let look = Overload::define("ch14::look(Tensor x) -> ()")?;
    look.register(Key::Cpu, |_| Ok(Default::default()))?;
    register_derivative(look.operator(), |_, _| Ok(()))?;
    let x = leaf(&[1.0], &[]);
    let case = case!("an operator that returns nothing")
        .advice("The list of outputs may be empty. Do not index it.");
    case.equal(0, case.ok(look.call(&[(&x).into()], &[])).len());
    Ok(())
}
