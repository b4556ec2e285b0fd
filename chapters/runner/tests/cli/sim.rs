//! `minitorch sim`: what it prints, and how it meets bad input.

use crate::sandbox::{Said, Sandbox, lacks};

const SCALE: &str = "#include <cuda_runtime.h>
__global__ void scale(float* out, const float* x, float by, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = by * i + 0 * x[2 * i];
}
";
const LAUNCH: &str = "sim k.cu --kernel scale --grid 2 --block 32";
const ARGUMENTS: &str = "--arg out:f32[64] --arg f32[100] --arg f32=0.5 --arg i32=50";

fn with(source: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("k.cu", source);
    sandbox
}

/// Runs a kernel `k` of no parameters that has `body` as its second line.
fn run_body(body: &str, status: i32) -> Said {
    let sandbox = with(&format!("__global__ void k() {{\n{body}\n}}\n"));
    sandbox.run("sim k.cu --kernel k --grid 1 --block 2", status)
}

#[test]
fn prints_counts_pictures_and_outputs() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    let sandbox = with(SCALE);
    let said = sandbox.run(&format!("{LAUNCH} --draw --save out {ARGUMENTS}"), 0);
    said.has("No findings in `scale`, on the simulator")
        .has("k.cu:4")
        .has("divergent branches");
    said.has("global load: 8 sectors, 128 of 256 bytes used")
        .has("|#.#.#.#.|");
    said.has("out: f32[64] = [0.0, 0.5, 1.0, 1.5,")
        .has("(14 never written)")
        .lacks("x: f32");
    assert!(
        sandbox
            .read("out/k-4-1-global-load.svg")
            .contains("8 sectors")
    );
}

#[test]
fn a_finding_is_status_1() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    let said = with(SCALE).run(&format!("{LAUNCH} {}", ARGUMENTS.replace("=50", "=51")), 1);
    said.has("no element 100 of `x`")
        .has("k.cu:4: block (1, 0, 0), thread (18, 0, 0) reads");
    with(SCALE)
        .run(&format!("{LAUNCH},33 {ARGUMENTS}"), 1)
        .has("1056 threads; the limit is 1024");
}

#[test]
fn follows_includes_and_ignores_host_code() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    let sandbox = with(
        "#include <iostream>\n#include \"lib/a.cuh\"\n__global__ void k(int* x) { set(x); }\n\
         int main() { int* x; cudaMalloc(&x, 4); k<<<1, 1>>>(x); std::cout << 1; }\n",
    );
    sandbox.write("lib/a.cuh", "#pragma once\n#include \"b.cuh\"\n");
    sandbox.write(
        "lib/b.cuh",
        "#include \"a.cuh\"\n__device__ void set(int* x) { x[1] = 7; }\n",
    );
    let command = "sim k.cu --kernel k --grid 1 --block 1 --arg";
    sandbox
        .run(&format!("{command} zeros:i32[2]"), 0)
        .has("x: i32[2] = [0, 7]");
    sandbox
        .run(&format!("{command} zeros:i32[1]"), 1)
        .has("lib/b.cuh:2")
        .has("called from k.cu:3");
}

#[test]
fn a_kernel_can_print() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    run_body("printf(\"thread %d: %.1f\\n\", threadIdx.x, 0.5);", 0)
        .has("thread 0: 0.5\nthread 1: 0.5\n");
}

#[test]
fn a_syntax_error_is_the_compilers_message_at_its_line() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    run_body("int x = y;", 2)
        .has("k.cu:2:9: error")
        .has("int x = y;")
        .lacks("sim_");
    run_body("if (true) {", 2)
        .has("k.cu:")
        .has("expected '}'")
        .lacks("sim_");
}

#[test]
fn an_unsupported_construct_is_named() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    run_body("asm volatile(\"exit;\");", 2)
        .has("k.cu:2")
        .has("does not support inline PTX");
    run_body("k<<<1, 1>>>();", 2)
        .has("k.cu:2")
        .has("does not support launches from a kernel");
    run_body("#include <cooperative_groups.h>", 2)
        .has("k.cu:2")
        .has("cooperative_groups.h");
}

#[test]
fn wrong_arguments_show_the_signature() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    let sandbox = with(SCALE);
    let signature = "scale(float* out, const float* x, float by, int n)";
    sandbox
        .run(LAUNCH, 2)
        .has("it takes 4 and was given 0")
        .has(signature);
    for (good, bad, words) in [
        ("f32=0.5", "i32=1", "`by` takes a scalar such as `f32=1`"),
        ("f32[100]", "u64=100", "`x` takes a buffer"),
        (
            "f32[100]",
            "f64[100]",
            "`x` takes a buffer such as `f32[1024]`",
        ),
    ] {
        sandbox
            .run(&format!("{LAUNCH} {}", ARGUMENTS.replace(good, bad)), 2)
            .has(words)
            .has(signature);
    }
    sandbox
        .run("sim k.cu --kernel scael --grid 1 --block 1", 2)
        .has("`scael`")
        .has(signature);
}

#[test]
fn bad_specs_sizes_and_files_are_named() {
    let sandbox = with(SCALE);
    for (spec, words) in [
        ("float[4]", "`float` is not one of the types"),
        ("f32", "neither a buffer nor a scalar"),
        ("u8=256", "`256` is no u8"),
        ("f32[99999999999]", "limit of 33554432"),
    ] {
        sandbox.run(&format!("{LAUNCH} --arg {spec}"), 2).has(words);
    }
    sandbox
        .run(&format!("{LAUNCH},1,1,1"), 2)
        .has("at most three");
    sandbox
        .run(&LAUNCH.replace("k.cu", "gone.cu"), 2)
        .has("cannot read gone.cu");
    sandbox
        .run(&LAUNCH.replace("k.cu", "."), 2)
        .has("not a file");
}

#[test]
fn a_launch_too_large_is_refused_before_compiling() {
    let command = "sim k.cu --kernel k --grid 65535,65535 --block 1024";
    with("not even C++")
        .run(command, 2)
        .has("the simulator's limit is 16777216");
}

#[test]
fn a_missing_compiler_says_what_to_install() {
    let sandbox = with(SCALE);
    let mut command = sandbox.command(&format!("{LAUNCH} {ARGUMENTS}"));
    Said::by(command.env("CXX", "no-such-compiler"), 2)
        .has("`no-such-compiler`")
        .has("install g++");
}

#[test]
fn no_kernel_hangs_or_crashes_the_runner() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    run_body("for (;;) {}", 1).has("endless loop").has("k.cu:2");
    run_body("void (*nothing)() = nullptr; nothing();", 1).has("crash in kernel `k`");
    // This one never ends while its library loads, where the simulator cannot stop it.
    let sandbox = with("int spin() { for (;;) {} }\nint x = spin();\n__global__ void k() {}\n");

    sandbox
        .run("sim k.cu --kernel k --grid 1 --block 1 --timeout 2", 1)
        .has("stopped after 2 s");
}
