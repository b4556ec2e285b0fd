use std::panic::catch_unwind;
use std::sync::Mutex;

use super::*;

#[test]
fn acts_at_the_end_of_the_scope_last_first() {
    let log = Mutex::new(Vec::new());
    let note = |word| log.lock().unwrap().push(word);
    let case = case!("two guards and a dismissed one")
        .advice("Move the action out of its `Option` and call it. A dismissed guard has none.");
    {
        let _first = ScopeGuard::new(|| note("first"));
        let _second = ScopeGuard::new(|| note("second"));
        ScopeGuard::new(|| note("dismissed")).dismiss();
        note("body");
    }
    case.equal(vec!["body", "second", "first"], log.into_inner().unwrap());
}

#[test]
fn acts_during_a_panic() {
    let acted = Mutex::new(false);
    let _ = catch_unwind(|| {
        let _guard = ScopeGuard::new(|| *acted.lock().unwrap() = true);
        std::panic::resume_unwind(Box::new("leaving early"));
    });
    let acted = acted
        .into_inner()
        .unwrap_or_else(|poisoned| poisoned.into_inner());
    case!("a scope left by a panic").require(acted, "the action to run", "nothing");
}
