use exercises::case;
use minitorch::fusion::Tracer;

use super::{fake, random};

#[test]
fn finds_each_input() {
    let mut tracer = Tracer::new(&[&random(1, &[3]), &random(2, &[3])]).unwrap();
    for (value, input) in tracer.fakes.clone().iter().enumerate() {
        let case = case!("input {value}").advice("A value is an index into `self.fakes`.");
        case.equal(value, case.ok(tracer.value_of(input)));
    }
}

#[test]
fn tells_a_view_from_its_base() {
    let mut tracer = Tracer::new(&[&random(1, &[3, 3])]).unwrap();
    let x = tracer.fakes[0].clone();
    let view = x.t().unwrap();
    tracer.add_value(view.clone());
    let case = case!("x, which is %0, and x.t(), which is %1")
        .advice("Two tensors may share a storage. Compare them with `Tensor::is`.");
    case.equal([0, 1], [&x, &view].map(|it| case.ok(tracer.value_of(it))));
}

#[test]
fn follows_a_write_in_place() {
    let mut tracer = Tracer::new(&[]).unwrap();
    let y = fake(&[3]);
    for tensor in [y.clone(), y.clone(), fake(&[3])] {
        tracer.add_value(tensor);
    }
    let case = case!("y in `y = ones(3); y.relu_(); y.exp()`")
        .advice("`y` stands for %0 and then for %1. Which of them does `exp` see?");
    case.equal(1, case.ok(tracer.value_of(&y)));
}

#[test]
fn captures_each_real_tensor_once() {
    let mut tracer = Tracer::new(&[&random(1, &[3])]).unwrap();
    let w = random(2, &[3, 3]);
    let transposed = w.t().unwrap();
    let case = case!("the real tensors w, w.t(), w and w.t(), after one input")
        .advice("Look in `self.graph.captured` for this very tensor before you capture it.");
    let tensors = [&w, &transposed, &w, &transposed];
    case.equal([1, 2, 1, 2], tensors.map(|it| case.ok(tracer.value_of(it))));
}

#[test]
fn refuses_a_fake_from_elsewhere() {
    let mut tracer = Tracer::new(&[&random(1, &[3])]).unwrap();
    case!("a fake tensor that was made before the trace")
        .advice("It has no elements, so it cannot be captured. See `Tensor::has_data`.")
        .refused(tracer.value_of(&fake(&[3])), &["fake tensor"]);
}
