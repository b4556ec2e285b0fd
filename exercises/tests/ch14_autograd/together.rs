//! The finished chapter.

use super::*;

type Function = fn(&[Tensor]) -> Result<Tensor>;

/// Functions of `a` `[2, 3]`, `b` `[3]` and `c` `[3, 2]` that use the commonest derivatives.
const FUNCTIONS: &[(&str, Function)] = &[
    ("views", |t| {
        t[0].unsqueeze(0)?
            .permute([2, 0, 1])?
            .squeeze_dim(1)?
            .t()?
            .reshape([-1])
    }),
    ("parts", |t| t[0].slice_with(1, 0, None, 2)?.select(0, -1)),
    ("split", |t| {
        let pieces = t[0].split_with(2, 1)?;
        &pieces[0] * &pieces[1]
    }),
    ("add, sub", |t| {
        t[0].add_with(&t[1], 3)?.sub_with(t[2].t()?, 0.5)?.neg()
    }),
    ("mul, div", |t| t[0].mul(&t[1])?.div(t[2].t()?.exp()?)),
    ("log, sqrt", |t| t[0].exp()?.add(1)?.log()?.sqrt()),
    ("relu, where", |t| {
        t[0].relu()?.r#where(&t[2].t()?.gt(0)?, &t[1])
    }),
    ("lerp", |t| t[0].lerp(&t[1], 0.3)),
    ("addcmul", |t| t[1].addcmul_with(&t[0], &t[2].t()?, 2)),
    ("addcdiv", |t| {
        t[1].addcdiv_with(&t[0], &t[2].t()?.exp()?, -2)
    }),
    ("sum, mean", |t| {
        t[0].sum_dims([0])?
            .mul(t[2].mean_dims_with([1], true, None)?)?
            .mean()
    }),
    ("amax", |t| t[0].amax([1])),
    ("softmax", |t| t[0].softmax(0)?.add(t[0].log_softmax(1)?)),
    ("addmm", |t| t[1].addmm_with(&t[2], &t[2].t()?, 2, -3)),
    ("matmul", |t| t[0].matmul(&t[1])),
];

#[test]
fn the_given_derivatives_pass_gradcheck() {
    let inputs = [
        random_leaf(8, &[2, 3]),
        random_leaf(9, &[3]),
        random_leaf(10, &[3, 2]),
    ];
    for (name, function) in FUNCTIONS {
        case!("{name}").ok(gradcheck(function, &inputs));
    }
    let hidden_factor = |t: &[Tensor]| t[0].mul(t[0].detach()?);
    case!("x * x.detach()").refused(gradcheck(hidden_factor, &inputs), &["input 0"]);
}

#[test]
fn a_graph_can_be_printed_drawn_and_traced() -> Result<()> {
    let x = leaf(&[2.0, 3.0], &[2]);
    let pieces = x.unbind()?;
    let y = (&pieces[1] * &pieces[0])?;
    let case = case!("b * a, where (a, b) = x.unbind()");
    let tree = [
        "MulBackward0 #0 []",
        "  UnbindBackward0 #1 input 1 []",
        "    AccumulateGrad #2 [2]",
        "  UnbindBackward0 #1 input 0 [] (again)",
    ];
    case.equal(tree.to_vec(), graph_tree(&y)?.lines().collect());

    let dot = graph_dot(&y)?;
    let edges: Vec<_> = dot
        .lines()
        .filter(|line| line.contains("->"))
        .map(str::trim)
        .collect();
    let expected = vec![
        r#"0 -> 1 [label="input 1"]"#,
        r#"0 -> 1 [label="input 0"]"#,
        "1 -> 2",
    ];
    case.equal(expected, edges);

    let trace = trace_backward(&y)?;
    let order: Vec<_> = trace
        .lines()
        .filter_map(|line| line.split(" receives").next())
        .collect();
    case.equal(
        vec!["MulBackward0 #0", "UnbindBackward0 #1", "AccumulateGrad #2"],
        order,
    );
    case.equal(vec![3.0, 2.0], grad_of(&x));
    case.refused(
        graph_tree(&number(1.0)),
        &["graph_tree", "does not require grad"],
    );

    let deep = graph_tree(&doubled(&doubled(&x)?)?)?;
    case!("the tree of a chain of 80 nodes").require(deep.contains("..."), "a cut", &deep);
    Ok(())
}
