use super::*;

#[test]
fn lasts_while_the_body_runs() {
    case!("the thread's keys inside `including(Tracer, ..)`")
        .equal(local(&[Tracer], &[]), including(Tracer, local_keys));
    case!("the thread's keys afterwards").equal(local(&[], &[]), local_keys());
}

#[test]
fn nests() {
    let inner = || including(set(&[Meta, Tracer]), local_keys);
    case!("the thread's keys inside `including(Autograd, ..)`, with Meta and Tracer included too")
        .advice("Add to the keys that the thread has already.")
        .equal(
            local(&[Meta, Autograd, Tracer], &[]),
            including(Autograd, inner),
        );
}
