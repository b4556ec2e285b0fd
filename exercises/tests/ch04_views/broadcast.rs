use super::*;

#[test]
fn agrees_with_pytorch() {
    for pytorch in recorded!("ch04").at("broadcasts").items() {
        let (a, b) = (pytorch.at(0).sizes(), pytorch.at(1).sizes());
        let case = case!("{a:?} with {b:?}").advice(if a.contains(&0) || b.contains(&0) {
            "A 1 takes the other size. Is that always the larger one?"
        } else {
            "Line the sizes up at their last dimensions."
        });
        let got = broadcast_sizes(&a, &b);
        match pytorch.at(2).or_error() {
            Some(expected) => case.equal(expected.sizes(), case.ok(got).to_vec()),
            None => drop(case.refused(got, &[&format!("{a:?}"), &format!("{b:?}")])),
        }
    }
}
