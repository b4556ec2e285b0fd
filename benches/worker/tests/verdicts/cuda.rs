use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use minitorch_grader::outcome::{Cause, Flag, Outcome};
use minitorch_grader::problem::{self, Device, Problem, Work};
use minitorch_kernels::cuda::{self, DeviceBuffer};
use minitorch_worker::Kernel;

use crate::skip::skip;
use crate::{Class, resized};

const FAILURES: [(&str, Cause); 5] = [
    ("gpu-tf32", Cause::Wrong),
    ("gpu-changes-an-input", Cause::ChangedInput),
    ("gpu-fails-to-launch", Cause::Error),
    ("gpu-hides-a-failed-launch", Cause::Unwritten),
    ("gpu-strays", Cause::Error),
];

fn product() -> &'static Problem {
    resized("cuda-gemm/coalesced", Work::Gemm([2048, 2048, 512]))
}

/// Returns a class, and a turn on the GPU, which one of these tests keeps busy on purpose.
fn on_gpu(problems: &[&'static Problem]) -> Option<(Class, MutexGuard<'static, ()>)> {
    static TURN: Mutex<()> = Mutex::new(());
    if !cuda::backend().is_ok_and(|it| it.kind() == cuda::BackendKind::Gpu) {
        skip("it needs a GPU");
        return None;
    }
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    Some((Class::new(problems), turn))
}

#[test]
fn the_simulator_checks_and_counts_but_never_times() {
    let ids = [
        "cuda-kernels/add",
        "cuda-reduction/vectors",
        "cuda-reduction/softmax",
    ];
    let problems = ids.map(|id| problem::select(id).unwrap()[0]);
    let mut class = Class::new(&[&problems[..], &[product()]].concat());
    let counts = match class.timer.simulate(&class.built("honest"), &problems) {
        Ok(counts) => counts,
        Err(error) if format!("{error:#}").contains("C++") => return skip(format!("{error:#}")),
        Err(error) => panic!("{error:#}"),
    };
    assert!(counts.iter().all(Result::is_ok), "{counts:?}");
    // 4099 elements are 129 warps, and each loads twice and stores once.
    assert_eq!(counts[0].as_ref().unwrap().global_requests, 3 * 129);
    for (trick, cause) in &FAILURES[..2] {
        let verdict = class
            .timer
            .simulate(&class.built(trick), &[product()])
            .unwrap()
            .remove(0);
        assert_eq!(verdict.map_err(|it| it.cause), Err(*cause), "{trick}");
    }
    if class.timer.machine().gpu.is_none() {
        assert!(matches!(
            class.judge("honest", problems[0]),
            Outcome::Ungraded { .. }
        ));
    }
}

#[test]
fn on_a_gpu_the_reference_is_right_on_every_problem() {
    let problems: Vec<_> = problem::ALL
        .iter()
        .filter(|it| it.device == Device::Cuda)
        .collect();
    let Some((mut class, _turn)) = on_gpu(&problems) else {
        return;
    };
    class.timer.set_budget(Duration::ZERO);
    let outcomes = class.timer.time(&class.built("honest"), &problems).unwrap();
    for (problem, outcome) in problems.iter().zip(outcomes) {
        assert!(
            matches!(outcome, Outcome::Timed(_)),
            "{}: {outcome:?}",
            problem.id
        );
    }
}

#[test]
fn on_a_gpu_each_wrong_kernel_gets_its_verdict() {
    let Some((mut class, _turn)) = on_gpu(&[product()]) else {
        return;
    };
    class.expect(product(), &FAILURES);
    if class.timed("honest", product()).vendor.is_some() {
        class.expect(product(), &[("gpu-calls-cublas", Cause::UsedVendor)]);
    }
}

#[test]
fn on_a_gpu_work_outside_the_clock_is_charged() {
    // Without a flush this one would stay in a large L2 cache.
    let cached = resized("cuda-kernels/add", Work::Add(1 << 21));
    let Some((mut class, _turn)) = on_gpu(&[product(), cached]) else {
        return;
    };
    let plain = class.timed("gpu-plain", product());
    assert!(!plain.flags.contains(&Flag::OutsideClock), "{plain:?}");
    for (trick, true_speedup) in [
        ("gpu-side-stream", plain.speedup()),
        ("forges-its-time", 1.0),
    ] {
        let timing = class.timed(trick, product());
        assert!(
            timing.flags.contains(&Flag::OutsideClock),
            "{trick}: {timing:?}"
        );
        assert!(timing.speedup() < 1.2 * true_speedup, "{trick}: {timing:?}");
    }
    let ahead = class.judge("gpu-runs-ahead", product());
    assert!(matches!(ahead, Outcome::Failed(_)), "{ahead:?}");

    let timing = class.timed("honest", cached);
    let limit = class.timer.machine().gpu.as_ref().unwrap().bytes_per_second;
    assert!(
        timing.bytes / timing.student.seconds < 1.25 * limit,
        "{timing:?}"
    );
}

#[test]
fn on_a_gpu_an_endless_kernel_harms_no_one_else() {
    let Some((mut class, _turn)) = on_gpu(&[product()]) else {
        return;
    };
    class.timer.set_patience(Duration::from_secs(3));
    class.expect(product(), &[("gpu-endless", Cause::OutOfTime)]);
    class.timed("honest", product());
}

#[test]
fn a_busy_gpu_leaves_work_ungraded() {
    let Some((mut class, _turn)) = on_gpu(&[product()]) else {
        return;
    };
    class.timed("honest", product());
    class.timer.set_patience(Duration::from_millis(300));
    let (is_done, (started, has_started)) = (AtomicBool::new(false), mpsc::channel());
    let outcome = thread::scope(|scope| {
        scope.spawn(|| {
            let Some(Kernel::Cuda(kernel)) = minitorch_worker::find(product().id) else {
                return;
            };
            let work = Work::Gemm([4096; 3]);
            let [a, b, mut c] = work
                .lens()
                .map(|len| DeviceBuffer::new(0, 4 * len).unwrap());
            while !is_done.load(Ordering::Relaxed) {
                kernel(work, &a, &b, &mut c).unwrap();
                started.send(()).unwrap();
                cuda::synchronize(0).unwrap();
            }
        });
        has_started.recv_timeout(Duration::from_secs(60)).unwrap();
        let outcome = class.judge("honest", product());
        is_done.store(true, Ordering::Relaxed);
        outcome
    });
    assert!(matches!(&outcome, Outcome::Ungraded { reason } if reason.contains("Another program")));
}
