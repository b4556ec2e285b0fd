use exercises::case;
use minitorch::Tensor;
use minitorch::fusion::{Boundary, Graph};

use super::random;

/// Checks the loops of `a * b`. The strides are those of the result, of `a` and of `b`.
#[track_caller]
fn check([a, b]: [&Tensor; 2], sizes: &[usize], strides: [&[usize]; 3], advice: &str) {
    let graph = Graph::capture(|x| Ok(vec![x[0].mul(&x[1])?]), &[a, b]).unwrap();
    let boundary = Boundary {
        loads: vec![0, 1],
        stores: vec![2],
    };
    let case = case!("the graph\n{graph}").advice(advice);
    let loops = case.ok(graph.loops(&boundary));
    case.equal(sizes, &loops.sizes[..]);
    case.equal(
        strides.to_vec(),
        loops.strides.iter().map(|it| &it[..]).collect(),
    );
}

#[test]
fn contiguous_operands_need_one_loop() {
    let x = random(1, &[2, 3, 5]);
    check(
        [&x, &x],
        &[30],
        [&[1]; 3],
        "Reorder the loops, and then coalesce them.",
    );
}

#[test]
fn the_stores_come_before_the_loads() {
    let inputs = [&random(1, &[5]), &random(2, &[3, 5])];
    let advice = "The operands are the stores and then the loads.";
    check(inputs, &[5, 3], [&[1, 5], &[1, 0], &[1, 5]], advice);
}

#[test]
fn the_fastest_dimension_comes_first() {
    let inputs = [&random(1, &[3, 5]).t().unwrap(), &random(2, &[3])];
    let advice = "Ask `fastest_first` for the order.";
    check(inputs, &[5, 3], [&[1, 5], &[1, 5], &[0, 1]], advice);
}

#[test]
fn one_element_still_has_a_loop() {
    let advice = "Coalescing leaves no loop here, so add one.";
    check(
        [&random(1, &[1, 1]), &random(2, &[])],
        &[1],
        [&[0]; 3],
        advice,
    );
}
