//! `minitorch sim EXERCISE`, and the counts that a passed rung shows.

use std::fs;

use minitorch_coursework::course::{Course, Tree};

use crate::sandbox::{Sandbox, lacks};

const SHARED: &str = "kernels/src/cuda/gemm/shared.cu";

/// A workspace of the real course in which every CUDA kernel is the reference.
fn solved() -> (Sandbox, Course) {
    let sandbox = Sandbox::on_the_real_course();
    sandbox.run("new .", 0);
    let course = Course::load(Tree::read(&sandbox.course).unwrap()).unwrap();
    for (path, text) in course.sources.texts() {
        if path.starts_with("kernels/src/cuda/") {
            sandbox.write(path, text);
        }
    }
    (sandbox, course)
}

/// If this fails after a change to a kernel, copy the column "yours" to `chapters/ladders.toml`.
#[test]
fn the_recorded_counts_are_those_of_the_reference() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    let (sandbox, course) = solved();
    let ladders = course.ladders().unwrap();
    assert!(!ladders.is_empty());
    for rung in ladders.iter().flat_map(|ladder| &ladder.rungs) {
        sandbox
            .run(&format!("sim {}", rung.exercise), 0)
            .has("Your counts equal the reference's.");
    }
}

#[test]
fn bank_conflicts_get_a_remark_and_a_race_is_a_finding() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    let (sandbox, _) = solved();
    sandbox.edit(SHARED, "b[y][x] =", "b[x][y] =");
    sandbox.edit(SHARED, "b[i][x]", "b[x][i]");
    sandbox
        .run("sim cuda-gemm/shared --draw", 0)
        .has("--kernel 'gemm_shared<float>'")
        .has("previous rung")
        .has("far more than the reference of: bank conflicts.");

    sandbox.edit(SHARED, "__syncthreads();", "");
    sandbox
        .run("sim cuda-gemm/shared", 1)
        .has("shared.cu:")
        .lacks("previous rung");
}

#[test]
fn what_cannot_run_says_why() {
    let sandbox = Sandbox::on_the_real_course();
    sandbox.run("sim k.cu", 2).has("needs --kernel");
    sandbox.run("sim k.cu --kernel k", 2).has("--grid");
    sandbox.run("new .", 0);
    sandbox.run("sim cuda-gemm/naive", 2).has("not solved yet");
    sandbox
        .run("sim cuda-gemm/naive --grid 2", 2)
        .has("--kernel");
    for name in ["cuda-gemm/cublas", "13", "nothing"] {
        sandbox
            .run(&format!("sim {name}"), 2)
            .has("not an exercise with a standard problem")
            .has("cuda-gemm/naive");
    }
}

#[test]
fn a_passed_rung_shows_its_counts() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    let course = Sandbox::course();
    let ladders = r#"
        format = 1
        [[ladder]]
        problem = "32 floats"
        arguments = ["f32[64]"]
        [[ladder.rung]]
        exercise = "sums/add"
        file = "k.cu"
        launch = "--kernel k --grid 1 --block 32"
        counts = { "sectors stored" = 3 }"#;
    course.write("chapters/ladders.toml", ladders);
    let mut sandbox = Sandbox::empty();
    sandbox.course = course.root.clone();
    sandbox.run("new .", 0);
    let kernel = "__global__ void k(float* x) { x[2 * threadIdx.x] = 1; }";
    sandbox.write("k.cu", kernel);
    sandbox.run("check sums/add", 1).lacks("counts");

    sandbox.run("solution sums/add --apply", 0);
    sandbox
        .run("check sums/add", 0)
        .has("counts for sums/add, on 32 floats")
        .has("far more than the reference of: sectors stored.");

    fs::remove_file(sandbox.root.join("k.cu")).unwrap();
    sandbox.run("check sums/add", 0).lacks("counts");
}
