//! Running each node once, in a topological order.

use super::*;

#[test]
fn applies_the_chain_rule() -> Result<()> {
    let x = leaf(&[0.5], &[]);
    let case = case!("(3 * x).exp() at x = 0.5");
    case.ok(x.mul(3)?.exp()?.backward());
    case.close(&[3.0 * 1.5_f64.exp()], &grad_of(&x), 1e-12);
    Ok(())
}

#[test]
fn runs_a_node_only_when_all_its_gradients_are_in() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let case = case!("s + (s * 2).neg() * s, where s = x * x at x = 3")
        .advice("s is used three times. Its node must wait for all three, and get their sum.");
    let square = x.mul(&x)?;
    case.ok(square.add(square.mul(2)?.neg()?.mul(&square)?)?.backward());
    case.close(&[2.0 * 3.0 - 8.0 * 27.0], &grad_of(&x), 1e-12);

    let case = case!("y = y + y, forty times");
    let x = leaf(&[1.0], &[]);
    case.ok(doubled(&x)?.backward());
    case.close(&[2_f64.powi(40)], &grad_of(&x), 0.0);
    Ok(())
}

#[test]
fn does_not_write_to_a_gradient_that_others_share() -> Result<()> {
    let x = leaf(&[1.0], &[]);
    let y = leaf(&[1.0], &[]);
    let case = case!("the gradients of x and y in (x + y) + (x + x)")
        .advice("`add` sends one tensor to both inputs. Leave the summing to `InputBuffer::add`.");
    case.ok(x.add(&y)?.add(x.add(&x)?)?.backward());
    case.equal((vec![3.0], vec![1.0]), (grad_of(&x), grad_of(&y)));
    Ok(())
}

#[test]
fn keeps_the_gradients_of_several_results_apart() -> Result<()> {
    let multiples = define_multiples("apart")?;
    derive_multiples(&multiples)?;
    let x = leaf(&[1.0], &[]);
    let case = case!("a * 100 + b, where one operator returns a = 2 * x and b = 3 * x")
        .advice("The results share a node. Add each gradient at the edge's `input_nr`.");
    let results = multiples.call(&[(&x).into()], &[])?;
    case.ok((&results[1] * 100 + &results[2])?.backward());
    case.close(&[203.0], &grad_of(&x), 0.0);
    Ok(())
}

#[test]
fn does_not_wait_for_ever_along_an_edge_that_carries_nothing() -> Result<()> {
    let blocked = Overload::define("ch14::blocked(Tensor x) -> Tensor")?;
    blocked.register(Key::Cpu, |call| {
        Ok([call.arg::<&Tensor>(0)?.deep_clone()?]
            .into_iter()
            .collect())
    })?;
    register_derivative(blocked.operator(), |node, call| {
        node.inputs([Some(call.arg(0)?)], |_, _, _| Ok([None]));
        Ok(())
    })?;
    let x = leaf(&[3.0], &[]);
    let case = case!("blocked(x) + x * x at x = 3, where `blocked` sends back `None`")
        .advice("An edge that carries `None` still counts as an arrival.");
    let copy = blocked.call(&[(&x).into()], &[])?.remove(0);
    case.ok((copy + &x * &x)?.backward());
    case.close(&[6.0], &grad_of(&x), 0.0);
    Ok(())
}

#[test]
fn runs_the_latest_of_the_ready_nodes_first() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let terms = [x.neg()?, x.exp()?, x.mul(2)?];
    let case =
        case!("the order of the nodes of (c + a) + b, made as a = -x, b = exp(x), c = 2 * x")
            .advice("Let a `ReadyQueue` choose among the nodes that are ready.");
    let trace = case.ok(trace_backward(&(&terms[2] + &terms[0] + &terms[1])?));
    let names = trace
        .lines()
        .filter_map(|line| line.split([' ', 'B']).next());
    case.equal(
        vec!["Add", "Add", "Mul", "Exp", "Neg", "AccumulateGrad"],
        names.collect(),
    );
    Ok(())
}

#[test]
fn frees_the_graph_unless_it_is_retained() -> Result<()> {
    let x = leaf(&[2.0], &[]);
    let case = case!("x * x, backward twice");
    let y = x.mul(&x)?;
    case.ok(y.backward_with(None, Graph::Retain));
    case.ok(y.backward());
    case.close(&[8.0], &grad_of(&x), 0.0);
    case.refused(y.backward(), &["Graph::Retain"]);
    Ok(())
}

#[test]
fn needs_no_stack_for_a_long_chain() {
    let case = case!("a chain of 10,000 nodes");
    let gradient = on_a_long_chain(|x, end| end.backward().map(|()| grad_of(x)));
    case.equal(vec![1.0], case.ok(gradient));
}
