//! The guard of the thread's dispatch keys.

use super::*;

#[test]
fn come_back_as_they_were() {
    including(Key::Tracer, || {
        check_restores(
            |how| case!("the keys after `excluding`, whose work {how}"),
            local_keys,
            |ending| {
                excluding(Key::Autograd, || {
                    let excluded = local_keys().excluded;
                    case!("the keys excluded meanwhile")
                        .advice("A guard that is bound to a bare `_` is dropped at once.")
                        .equal(Key::Autograd.into(), excluded);
                    ending()
                })
            },
        );
    });
}
