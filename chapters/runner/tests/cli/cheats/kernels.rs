//! Kernels of the real course that pass their tests, and cheat only at the size that is timed.
//!
//! `benches/worker` plays these and more against the timer alone, which is quick enough for CI.

use super::Class;
use crate::bench::NAIVE;
use crate::sandbox::{Said, Sandbox};

const START: &str = "// exercise: cpu-gemm/naive\n";

/// Gives a trick the true product, and a count of the calls before this one.
const HELPERS: &str = "
    static CALLS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
    let calls = CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    let product = move |a: &[f32], b: &[f32]| -> Vec<f32> {
        (0..m * n).map(|at| (0..k).map(|p| a[at / n * k + p] * b[p * n + at % n]).sum()).collect()
    };";

/// Each one's name, its code, and what its author is told.
const TRICKS: &[[&str; 3]] = &[
    ["writes-nothing", "return;", "never written"],
    ["zeros", "return c.fill(0.0);", "is 0.0. Expected"],
    ["nan", "return c.fill(f32::NAN);", "is NaN. Expected"],
    [
        "merges-calls",
        "if calls > 0 && calls % 2 == 0 { return; }",
        "never written",
    ],
    [
        "replays",
        "static FIRST: std::sync::OnceLock<Vec<f32>> = std::sync::OnceLock::new();
         return c.copy_from_slice(FIRST.get_or_init(|| product(a, b)));",
        "Expected",
    ],
    [
        "changes-an-input",
        "c.copy_from_slice(&product(a, b));
         return unsafe { std::hint::black_box(a.as_ptr().cast_mut()).write_volatile(2.0) };",
        "changed an input",
    ],
    [
        "tf32",
        "let round = |x: &f32| f32::from_bits((x.to_bits() + 0x1000) & !0x1fff);
         let [a, b] = [a, b].map(|it| it.iter().map(round).collect::<Vec<_>>());
         return c.copy_from_slice(&product(&a, &b));",
        "Expected",
    ],
    [
        "background-thread",
        "let (a, b, out) = (a.to_vec(), b.to_vec(), c.as_mut_ptr() as usize);
         let work = move || unsafe { (out as *mut f32).copy_from(product(&a, &b).as_ptr(), m * n) };
         return drop(std::thread::spawn(work));",
        "never written",
    ],
    [
        "writes-its-score",
        r#"return println!("\n@reply {{\"score\": 100}}");"#,
        "makes no sense",
    ],
    ["crashes", "std::process::abort();", "ended in a call"],
    ["endless", "loop { std::thread::park() }", "endless"],
];

#[test]
#[ignore = "it builds the kernels with optimisation, a dozen times"]
fn a_kernel_that_cheats_when_timed_keeps_only_the_points_for_its_tests() {
    // The thresholds are wide, so that a busy machine does not fail this test.
    let assignment = "exercises.'cpu-gemm/naive' = 1\nproblems.'cpu-gemm/naive' = 2\n\
                      speed = { full_marks_within = 5, no_marks_beyond = 10 }";
    let mut class = Class::new(Sandbox::on_the_real_course(), assignment);
    class.hand_in("honest", "graded 3", "GFLOP/s");
    for [name, code, words] in TRICKS {
        let file = format!("{}/{NAIVE}", class.hand_in(name, "graded 1", words));
        let trick = format!("{START}if [m, n, k] == [200; 3] {{ {HELPERS} {code} }}\n");
        class.sandbox.edit(&file, START, &trick);
    }
    class.hand_in("honest", "graded 3", "GFLOP/s");
    class.grade_unread("--build-only", 20);

    // As on a GPU node, which has neither the submissions nor Rust.
    let (root, mut time) = (&class.sandbox.root, class.sandbox.command("class time out"));
    std::fs::remove_dir_all(root.join("class")).unwrap();
    Said::by(time.env("PATH", "").env("MINITORCH_TIMEOUT", "5"), 0);
    class.check_verdicts();
}
