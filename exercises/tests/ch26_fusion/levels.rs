use exercises::case;

use super::{Function, lowered};

#[track_caller]
fn check(function: Function, expected: &[usize], advice: &str) {
    let graph = lowered(function);
    case!("the graph\n{graph}")
        .advice(advice)
        .equal(expected.to_vec(), graph.levels());
}

#[test]
fn a_chain_shares_a_level() {
    check(
        |x| Ok(vec![x[0].add(&x[2])?.exp()?.neg()?]),
        &[0, 0, 0],
        "All three can fuse.",
    );
}

#[test]
fn what_cannot_fuse_is_a_level_apart() {
    let advice = "The last node has level 0. Count up towards the first.";
    check(
        |x| Ok(vec![x[0].exp()?.neg()?.mm(&x[1])?.sin()?]),
        &[2, 2, 1, 0],
        advice,
    );
    let advice = "`exp` has other sizes than `mul`. Ask `can_fuse`.";
    check(|x| Ok(vec![x[0].mul(x[2].exp()?)?]), &[1, 0], advice);
}

#[test]
fn a_node_runs_as_late_as_it_can() {
    let advice = "Only `add` reads `exp`, so the two can share a level.";
    check(
        |x| Ok(vec![x[0].exp()?.add(x[0].mm(&x[1])?)?]),
        &[0, 1, 0],
        advice,
    );
}

#[test]
fn the_highest_reader_decides() {
    let advice = "`exp` has two readers. It must run before both.";
    let function: Function = |x| {
        let y = x[0].exp()?;
        Ok(vec![y.div(y.sum_dims([0])?)?])
    };
    check(function, &[2, 1, 0], advice);
    let function: Function = |x| {
        let y = x[0].exp()?;
        Ok(vec![y.neg()?, y.sum_dims([0])?.sin()?])
    };
    check(function, &[2, 0, 1, 0], advice);
}

#[test]
fn every_result_counts() {
    let advice = "`neg` reads the second result of `max`.";
    check(|x| Ok(vec![x[0].max_dim(0)?.1.neg()?]), &[1, 0], advice);
}

#[test]
fn two_effects_keep_their_order() {
    let advice =
        "x[0] and x[1] could be views of one storage, so rule 2 holds between two effects.";
    check(|x| Ok(vec![x[0].neg_()?, x[1].neg_()?]), &[1, 0], advice);
}

#[test]
fn nothing_crosses_an_effect() {
    let function: Function = |x| {
        let before = x[0].exp()?;
        x[1].neg_()?;
        let after = x[0].mm(&x[0])?;
        Ok(vec![before.add(after)?])
    };
    let advice = "x[0] and x[1] could be views of one storage. Rule 2 holds on both sides of \
                  `neg_`, whatever reads what.";
    check(function, &[3, 2, 1, 0], advice);
}
