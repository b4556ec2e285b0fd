//! When a counter counts.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use exercises::case;
use minitorch::bail;
use minitorch::dispatch::{Key, local_keys};

use super::my_counter::new_counter;
use super::{mm, random, require_counts};

#[test]
fn counts_add_up_and_stop_between_uses() {
    let case = case!("10 FLOPs inside `count`, 20 outside and 40 inside again");
    let counter = new_counter();
    case.ok(counter.count(&mut || mm(1)));
    let is_included = local_keys().included.contains(Key::UserMode);
    case.require(
        !is_included,
        "no `Key::UserMode` after `count`",
        "it is included",
    );
    mm(2).unwrap();
    case.ok(counter.count(&mut || mm(4)));
    require_counts(&case, &*counter, "", &[("aten::mm", 50)]);
}

#[test]
fn an_outer_counter_sees_what_an_inner_one_does() {
    let case = case!("10 FLOPs, then 20 inside a second counter, then 40")
        .advice("Every counter that is counting sees the call.");
    let [outer, inner] = [new_counter(), new_counter()];
    case.ok(outer.count(&mut || {
        mm(1)?;
        inner.count(&mut || mm(2))?;
        mm(4)
    }));
    require_counts(&case, &*outer, "", &[("aten::mm", 70)]);
    require_counts(&case, &*inner, "", &[("aten::mm", 20)]);
}

#[test]
fn a_counter_inside_itself_counts_once() {
    let case = case!("10 FLOPs inside two uses of one counter, and then 20 inside the outer use")
        .advice("A counter that is counting already must not count twice, or stop early.");
    let counter = new_counter();
    case.ok(counter.count(&mut || {
        counter.count(&mut || mm(1))?;
        mm(2)
    }));
    require_counts(&case, &*counter, "", &[("aten::mm", 30)]);
}

#[test]
fn each_counter_has_its_own_outermost_call() {
    let case = case!("`matmul` under two counters, of which one has a formula for it")
        .advice("Whether a call is inside a counted one depends on the counter.");
    let [outer, inner] = [new_counter(), new_counter()];
    inner.set_formula("aten::matmul", |_, _| 1);
    let mut product = || random(&[1, 3]).matmul(&random(&[3, 5])).map(drop);
    case.ok(outer.count(&mut || inner.count(&mut product)));
    require_counts(&case, &*outer, "", &[("aten::mm", 30)]);
    require_counts(&case, &*inner, "", &[("aten::matmul", 1)]);
}

#[test]
fn an_error_or_a_panic_ends_a_use_and_its_sections() {
    let case = case!("a section inside `count` that fails, and one that panics")
        .advice("Use a `ScopeGuard` to undo what `count` and `section` set up.");
    let [ended, other] = [new_counter(), new_counter()];
    let failed = ended.count(&mut || ended.section("a", &mut || bail!(Value, "no good")));
    case.refused(failed, &["no good"]);
    let panics = || ended.count(&mut || ended.section("b", &mut || resume_unwind(Box::new(()))));
    assert!(catch_unwind(AssertUnwindSafe(panics)).is_err());

    case.ok(other.count(&mut || mm(1)));
    require_counts(&case, &*ended, "", &[]);
    case.ok(ended.count(&mut || ended.section("c", &mut || mm(2))));
    require_counts(&case, &*ended, "c", &[("aten::mm", 20)]);
}

#[test]
fn another_thread_is_not_counted() {
    let case = case!("10 FLOPs on this thread, and 20 under another thread's counter")
        .advice("Keep the list of counters in a thread-local variable.");
    let counter = new_counter();
    case.ok(counter.count(&mut || {
        std::thread::spawn(|| new_counter().count(&mut || mm(2)))
            .join()
            .unwrap()?;
        mm(1)
    }));
    require_counts(&case, &*counter, "", &[("aten::mm", 10)]);
}
