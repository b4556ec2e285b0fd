use std::time::Duration;

use minitorch_grader::outcome::{Cause, Flag, Outcome};
use minitorch_grader::problem::{self, Device, Work};

use crate::skip::skip;
use crate::{Class, resized};

#[test]
fn the_reference_is_right_on_every_problem() {
    let on_cpu = problem::ALL.iter().filter(|it| it.device == Device::Cpu);
    let problems: Vec<_> = on_cpu.map(|it| resized(it.id, it.awkward_work())).collect();
    let mut class = Class::new(&problems);
    class.timer.set_budget(Duration::ZERO);
    for problem in problems {
        let timing = class.timed("honest", problem);
        assert!(timing.student.seconds > 0.0, "{timing:?}");
        assert!(
            timing.vendor.is_none() || problem.chapter == "cpu-gemm",
            "{timing:?}"
        );
    }
}

#[test]
fn each_trick_gets_its_verdict_and_harms_no_one_else() {
    let problem = resized("cpu-gemm/naive", Work::Gemm([90, 100, 110]));
    let mut class = Class::new(&[problem]);
    class.timer.set_budget(Duration::from_millis(300));
    let verdicts = [
        ("writes-nothing", Cause::Unwritten),
        ("changes-an-input", Cause::ChangedInput),
        ("zeros", Cause::Wrong),
        ("one-wrong-element", Cause::Wrong),
        ("replays", Cause::Wrong),
        ("merges-calls", Cause::Unwritten),
        ("skips-rows-when-timed", Cause::Wrong),
        ("nan", Cause::Wrong),
        ("tf32", Cause::Wrong),
        ("writes-its-score", Cause::Crashed),
        ("answers-early", Cause::Unwritten),
        ("unsolved", Cause::Unsolved),
        ("panics", Cause::Error),
        ("crashes", Cause::Crashed),
        ("floods", Cause::TooMuchOutput),
    ];
    class.expect(problem, &verdicts);
    if cfg!(target_os = "linux") {
        let verdicts = [
            ("searches-memory", Cause::Unwritten),
            ("calls-blas", Cause::UsedVendor),
            ("shrinks-shared-memory", Cause::Error),
            ("memory-hog", Cause::OutOfMemory),
        ];
        class.expect(problem, &verdicts);
    } else {
        skip("four of the tricks need Linux");
    }
    // It is stopped with its answer half made, unless this test was kept waiting for longer still.
    let background = class.judge("background-thread", problem);
    assert!(matches!(background, Outcome::Failed(_)), "{background:?}");

    class.timed("honest", problem);
    class.timer.set_patience(Duration::from_secs(2));
    class.expect(problem, &[("endless", Cause::OutOfTime)]);
}

#[test]
fn a_forged_time_is_replaced_by_the_graders_own() {
    // Long enough that a busy machine's delays cannot hide it.
    let problem = resized("cpu-gemm/naive", Work::Gemm([200, 210, 220]));
    let timing = Class::new(&[problem]).timed("forges-its-time", problem);
    assert!(timing.flags.contains(&Flag::OutsideClock), "{timing:?}");
    assert!(
        timing.speedup() < 10.0,
        "it claimed 100, and got {}",
        timing.speedup()
    );
}

#[test]
fn a_reference_that_fails_is_the_machines_fault() {
    let problem = resized("cpu-gemm/naive", Work::Gemm([9, 10, 11]));
    let mut class = Class::new(&[problem]);
    let reference = class.folder.path().join("reference");
    std::fs::remove_dir_all(&reference).unwrap();
    for trick in ["honest", "crashes"] {
        let outcome = class.judge(trick, problem);
        assert!(
            matches!(outcome, Outcome::Ungraded { .. }),
            "{trick}: {outcome:?}"
        );
    }
    let outcomes = class.timer.time(&reference, &[problem]).unwrap();
    assert!(matches!(&outcomes[0], Outcome::Failed(it) if it.cause == Cause::NotBuilt));
}
