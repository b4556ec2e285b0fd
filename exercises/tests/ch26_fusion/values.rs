use exercises::case;
use minitorch::Tensor;
use minitorch::fusion::Graph;

use super::{calls, random, traced};

#[test]
fn names_inputs_and_results() {
    let graph = traced(|x| Ok(vec![x[1].mul(&x[0])?.exp()?, x[2].clone()]));
    let case = case!("x[1].mul(&x[0])?.exp()").advice("A value is an index into `self.fakes`.");
    case.equal(
        ["%3 = mul(%1, %0)", "%4 = exp(%3)"].join("; "),
        calls(&graph).join("; "),
    );
    case.equal(vec![4, 2], graph.outputs);
}

#[test]
fn tells_a_view_from_its_base() {
    let graph = traced(|x| Ok(vec![x[0].t()?.mul(&x[0])?]));
    case!("x[0].t()?.mul(&x[0])")
        .advice("Two tensors may share a storage. Compare them with `Tensor::is`.")
        .equal(
            ["%3 = t(%0)", "%4 = mul(%3, %0)"].join("; "),
            calls(&graph).join("; "),
        );
}

#[test]
fn follows_a_write_in_place() {
    let graph = traced(|x| {
        let y = x[0].neg()?;
        y.relu_()?;
        Ok(vec![y.exp()?])
    });
    case!("y = x[0].neg(); y.relu_(); y.exp()")
        .advice("`y` stands for %3 and then for %4. Which of them does `exp` see?")
        .equal("%5 = exp(%4)", &calls(&graph)[2]);
}

#[test]
fn captures_each_real_tensor_once() {
    let (w, b) = (random(1, &[3]), random(2, &[3]));
    let function = |x: &[Tensor]| Ok(vec![x[0].mul(&w)?.mul(&b)?.div(&w)?]);
    let case = case!("x[0].mul(&w)?.mul(&b)?.div(&w), where w and b are captured")
        .advice("Look in `self.graph.captured` before you capture a tensor.");
    let graph = case.ok(Graph::capture(function, &[&random(3, &[3])]));
    let expected = ["%2 = mul(%0, %1)", "%4 = mul(%2, %3)", "%5 = div(%4, %1)"];
    case.equal(expected.join("; "), calls(&graph).join("; "));
}

#[test]
fn refuses_a_fake_from_elsewhere() {
    let stranger = random(1, &[3]).to_fake().unwrap();
    let graph = Graph::capture(|x| Ok(vec![x[0].mul(&stranger)?]), &[&random(2, &[3])]);
    case!("a fake tensor that was made before the trace")
        .advice("It has no elements, so it cannot be captured. See `Tensor::has_data`.")
        .refused(graph, &["fake tensor"]);
}
