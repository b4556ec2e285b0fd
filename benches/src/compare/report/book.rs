//! Keeps the book's performance page equal to the saved runs in `benches/results`.
//! With `MINITORCH_UPDATE_BOOK=1`, this test writes the page's tables and plots.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::roofline::{Point, roofline};
use super::whole;
use crate::results::Results;

const CPU_POINTS: &[Point] = &[
    ("add, 2^24", "add", false),
    ("sum, 2^24", "sum", true),
    ("row softmax, 2048^2", "softmax", false),
    ("matmul 16x2048x2048", "16-row matmul", false),
    ("matmul 2048^3", "matmul", false),
];

const GPU_POINTS: &[Point] = &[
    ("add, 2^28", "add", false),
    ("sum, 2^28", "sum", true),
    ("row softmax, 8192^2", "softmax", false),
    ("matmul 4096^3, own kernel", "our matmul", false),
    (
        "matmul 4096^3, bf16, own wgmma",
        "ours on tensor cores",
        true,
    ),
];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path))
        .unwrap_or_default()
        .replace('\r', "")
}

fn saved(path: &str) -> Results {
    let results = Results::load(&in_repository(path)).unwrap();
    assert!(
        results.failures.is_empty(),
        "{path} is of a run in which some work failed"
    );
    results
}

fn keep_current(path: &str, current: &str) {
    if env::var_os("MINITORCH_UPDATE_BOOK").is_some() {
        return fs::write(in_repository(path), current).unwrap();
    }
    assert!(
        read(path) == current,
        "{path} is stale. Run this test with MINITORCH_UPDATE_BOOK=1."
    );
}

#[test]
fn the_tables_and_plots_are_those_of_the_saved_runs() {
    for (run, points) in [
        ("cpu", CPU_POINTS),
        ("cpu-avx512", &[]),
        ("gpu", GPU_POINTS),
    ] {
        let results = saved(&format!("benches/results/{run}.json"));
        keep_current(
            &format!("book/src/measured/{run}.md"),
            &(whole(&results) + "\n"),
        );
        if !points.is_empty() {
            let plot = roofline(&results, points);
            keep_current(&format!("book/src/figures/performance/{run}.svg"), &plot);
        }
    }
}
