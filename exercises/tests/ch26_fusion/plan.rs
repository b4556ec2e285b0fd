use exercises::case;
use minitorch::fusion::Plan;

use super::{Function, traced};

/// Compares the lines of the printed plan that lie between the inputs and the `return`.
#[track_caller]
fn check(function: Function, expected: &[&str], advice: &str) {
    let graph = traced(function);
    let case = case!("the graph\n{graph}").advice(advice);
    let plan = case.ok(Plan::new(graph)).to_string();
    let lines: Vec<&str> = plan.lines().collect();
    case.equal(expected, &lines[3..lines.len() - 1]);
}

#[test]
fn a_group_of_several_nodes_gets_a_kernel() {
    let expected = [
        "%4 = mm(%0, %1)",
        "%5 = fused(%0, %4):",
        "    %3 = exp(%0)",
        "    %5 = mul(%3, %4)",
    ];
    let advice = "Lower the graph first, and keep the order of `groups`.";
    check(
        |x| Ok(vec![x[0].exp()?.mul(x[0].mm(&x[1])?)?]),
        &expected,
        advice,
    );
}

#[test]
fn a_node_alone_is_an_ordinary_call() {
    let advice = "One operator has a kernel of its own already.";
    check(|x| Ok(vec![x[0].exp()?]), &["%3 = exp(%0)"], advice);
    check(|x| Ok(vec![x[0].neg_()?]), &["%3 = neg_(%0)"], advice);
}

#[test]
fn a_functionalized_write_gets_a_kernel_even_alone() {
    let expected = ["%3 = mm(%0, %1)", "%4 = fused(%3):", "    %4 = neg_(%3)"];
    let advice = "Called as an operator, `neg_` would overwrite %3.";
    check(|x| Ok(vec![x[0].mm(&x[1])?.neg_()?]), &expected, advice);
}

#[test]
fn dead_code_goes_after_lowering() {
    let function: Function = |x| {
        x[1].cos()?.neg_()?;
        Ok(vec![x[0].exp()?])
    };
    let advice = "`neg_` is dead only once lowering has removed its effect.";
    check(function, &["%5 = exp(%0)"], advice);
}
