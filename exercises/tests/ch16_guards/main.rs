//! Chapter 16: changing a thread's state, and changing it back whatever happens.

#[path = "../support/device_arrays.rs"]
#[allow(dead_code, reason = "only `on_simulator` is needed here")]
mod arrays;
#[path = "../support/cuda.rs"]
mod support;

mod device;
mod dispatch_keys;
mod fork_rng;
mod grad_mode;
mod stream;
mod together;
mod wait;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use exercises::{case, random_f32};
use minitorch::autograd::{GradModeGuard, is_grad_enabled};
use minitorch::cuda::{self, Stream};
use minitorch::dispatch::{Key, excluding, including, local_keys};
use minitorch::{Device, Result, Tensor, bail, no_grad};
use support::has_two_devices;

type Ending = fn() -> Result<()>;

/// The three ways in which a piece of work can end.
const ENDINGS: [(&str, Ending); 3] = [
    ("returns", || Ok(())),
    ("fails", || bail!(Runtime, "a planned failure")),
    ("panics", || resume_unwind(Box::new("a planned panic"))),
];

/// Runs `guarded` with each ending, and checks that `state` is the same afterwards.
#[track_caller]
fn check_restores<S: PartialEq + std::fmt::Debug>(
    case: impl Fn(&str) -> exercises::Case,
    state: impl Fn() -> S,
    guarded: impl Fn(Ending) -> Result<()>,
) {
    for (how, ending) in ENDINGS {
        let before = state();
        let outcome = catch_unwind(AssertUnwindSafe(|| guarded(ending)));
        let ended = match outcome {
            Ok(Ok(())) => "returns",
            Ok(Err(_)) => "fails",
            Err(_) if how == "panics" => "panics",
            Err(panic) => resume_unwind(panic),
        };
        case(how)
            .advice("The caller must see the work's own outcome.")
            .equal(how, ended);
        let advice = match how {
            "returns" => {
                "Does the guard remember the very state that it changes, and put that back?"
            }
            _ => "Which code still runs on this way out?",
        };
        case(how).advice(advice).equal(before, state());
    }
}
