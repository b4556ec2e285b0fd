use super::*;

#[test]
fn lasts_while_the_body_runs() {
    case!("the thread's keys inside `excluding(Autograd, ..)`")
        .equal(local(&[], &[Autograd]), excluding(Autograd, local_keys));
    case!("the thread's keys afterwards").equal(local(&[], &[]), local_keys());
}

#[test]
fn nests() {
    case!("`excluding(Tracer, ..)` inside `excluding(Autograd, ..)`")
        .advice("Add to the keys that the thread has already.")
        .equal(
            local(&[], &[Autograd, Tracer]),
            excluding(Autograd, || excluding(Tracer, local_keys)),
        );
}

#[test]
fn leaves_the_two_sets_apart() {
    let both = local(&[Tracer], &[Tracer]);
    case!("`excluding(Tracer, ..)` inside `including(Tracer, ..)`")
        .advice("`excluding` must not change the included set.")
        .equal(both, including(Tracer, || excluding(Tracer, local_keys)));
    case!("`including(Tracer, ..)` inside `excluding(Tracer, ..)`")
        .advice("Look at `including` too: it must not change the excluded set.")
        .equal(both, excluding(Tracer, || including(Tracer, local_keys)));
}
