//! `minitorch bench`. Timing itself is tested in `benches/worker`.

use serde_json::Value;

use crate::sandbox::{Said, Sandbox, lacks};

pub const NAIVE: &str = "kernels/src/cpu/matmul/naive.rs";

#[test]
fn with_nothing_to_time_it_says_why_and_builds_nothing() {
    Sandbox::workspace("")
        .run("bench", 2)
        .has("no kernels to time");

    let sandbox = Sandbox::on_the_real_course();
    sandbox.run("new .", 0);
    sandbox.run("bench", 2).has("nothing to time yet");
    sandbox.run("bench cpu-gemm/naive", 2).has("locked");
    sandbox
        .run("bench gemm", 2)
        .has("no problem `gemm`")
        .has("cpu-gemm/naive");
    assert!(!sandbox.root.join("target").exists());
}

#[test]
#[ignore = "it builds the kernels with optimisation"]
fn a_learners_kernels_are_checked_then_timed_or_counted() {
    let sandbox = Sandbox::on_the_real_course();
    sandbox.run("new . --from 13", 0);
    let naive = || -> Value {
        let output = sandbox
            .command("bench cpu-gemm/naive --json")
            .output()
            .unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["problems"][0].take()
    };
    let (first, second) = (naive(), naive());
    assert_eq!(
        (&first["verdict"], &first["last_seconds"]),
        (&"timed".into(), &Value::Null)
    );
    assert_eq!(second["last_seconds"], first["student"]["seconds"]);
    sandbox
        .run("bench 10", 0)
        .has("GFLOP/s")
        .has("cpu-gemm/threads");

    if !lacks(&["g++", "clang++"]) {
        let simulate = |name| Said::by(sandbox.command(name).env("MINITORCH_CUDA", "sim"), 0);
        simulate("bench cuda-reduction/tree")
            .has("Barriers")
            .lacks(" ms");
        simulate("bench 13").has("Not solved yet: cuda-gemm/naive");
    }

    sandbox.edit(NAIVE, "sum += ", "sum -= ");
    sandbox
        .run("bench cpu-gemm/naive", 1)
        .has("element [0, 0] is")
        .lacks(" ms");
    sandbox.edit(NAIVE, "sum -= ", "total += ");
    sandbox.run("bench", 1).has("cannot find value `total`");
}
