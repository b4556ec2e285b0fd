use exercises::case;
use minitorch::Tensor;
use minitorch::fusion::{Alias, Tracer};

use super::fake;

/// Adds the fakes in turn, and checks the base of each and whether it is a view.
#[track_caller]
fn check(what: &str, fakes: &[&Tensor], expected: &[(usize, bool)]) {
    let mut tracer = Tracer::new(&[]).unwrap();
    for (value, &fake) in fakes.iter().enumerate() {
        let case = case!("value {value} of {what}");
        case.equal(value, tracer.add_value(fake.clone()));
        let graph = &tracer.graph;
        let lengths = [tracer.fakes.len(), graph.values.len(), graph.aliases.len()];
        case.clone()
            .advice("`fakes`, `graph.values` and `graph.aliases` each get one entry.")
            .equal([value + 1; 3], lengths);
        case.equal(true, tracer.fakes[value].is(fake));
        case.equal(fake.layout(), &graph.values[value].layout);

        let (base, is_view) = expected[value];
        let got = graph.aliases[value];
        let advice = if got.base == base {
            "A value is a view if its tensor is not the same tensor as its base's."
        } else {
            "The base is the first value in the same storage."
        };
        case.advice(advice).equal(Alias { base, is_view }, got);
    }
}

#[test]
fn a_new_storage_is_its_own_base() {
    let fakes = [&fake(&[3]), &fake(&[3]), &fake(&[2, 5])];
    check(
        "three tensors",
        &fakes,
        &[(0, false), (1, false), (2, false)],
    );
}

#[test]
fn the_same_tensor_again_is_no_view() {
    let x = fake(&[3]);
    let expected = [(0, false), (1, false), (1, false)];
    check("[y, x, x]", &[&fake(&[3]), &x, &x], &expected);
}

#[test]
fn views_lead_to_the_first_value() {
    let x = fake(&[2, 3]);
    let view = x.t().unwrap();
    let row = view.select(0, 1).unwrap();
    check(
        "[y, x, x.t(), a row of that, the same x.t(), x]",
        &[&fake(&[3]), &x, &view, &row, &view, &x],
        &[
            (0, false),
            (1, false),
            (1, true),
            (1, true),
            (1, true),
            (1, false),
        ],
    );
}
