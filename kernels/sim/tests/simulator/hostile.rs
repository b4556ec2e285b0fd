//! Kernels and launches that would hang or crash the process that runs them, if nothing stopped them.

use minitorch_sim::{Compiler, Error, Fault, Kernel, Launch, Result, Source, Trial};

use crate::cases::{compilers, finding};

const ONE_THREAD: [u32; 3] = [1, 1, 1];

fn run(compiler: &Compiler, text: &str, launch: Launch) -> Result<Trial> {
    let kernel = Kernel::compile_with(compiler, &Source::new("k.cu", text), "k")?;
    Trial::run(&kernel, launch, &["zeros:i32[2]".parse()?])
}

fn run_body(compiler: &Compiler, body: &str) -> Result<Trial> {
    run(
        compiler,
        &format!("__global__ void k(int* x) {{ {body} }}"),
        Launch::new(ONE_THREAD, ONE_THREAD),
    )
}

#[test]
fn each_is_stopped_and_the_next_kernel_runs() {
    if crate::cases::must_skip() {
        return;
    }
    let bodies = [
        (Fault::EndlessLoop, "while (true);"),
        (Fault::EndlessLoop, "again: goto again;"),
        (Fault::Crash, "void (*f)() = nullptr; f();"),
        (Fault::Crash, "__builtin_trap();"),
        (Fault::OutOfBounds, "memset(x, 0, -1);"),
        (Fault::OutOfBounds, "int a[2]; memset(a, 0, 4096 + x[0]);"),
        (
            Fault::OutOfBounds,
            "int a[2]; int* p = a; for (;;) *p++ = 0;",
        ),
        (Fault::OutOfBounds, "*(char*)\"constant\" = 0;"),
        (Fault::OutOfBounds, "x[0] = *(int*)0x7f0012345678;"),
        (
            Fault::StackOverflow,
            "struct S { static void f() { char a[60000]; a[0] = 1; f(); } }; S::f();",
        ),
    ];
    for compiler in compilers() {
        for (fault, body) in bodies {
            assert_eq!(finding(run_body(compiler, body)).fault, fault, "{body}");
            assert_eq!(
                run_body(compiler, "x[1] = 7;").unwrap().buffers[0].to_string(),
                "x: i32[2] = [0, 7]"
            );
        }
    }
}

#[test]
fn what_cannot_be_checked_does_not_compile() {
    if crate::cases::must_skip() {
        return;
    }
    let bodies = [
        ("frame size", "int a[1 << 20]; a[x[0]] = 1; x[1] = a[x[1]];"),
        ("variable length array", "int a[x[0]]; a[0] = 1;"),
        ("return", "struct S { static int f() {} }; S::f();"),
        ("undefined", "void elsewhere(); elsewhere();"),
    ];
    for compiler in compilers() {
        for (words, body) in bodies {
            let error = run_body(compiler, body).unwrap_err();
            assert!(
                matches!(&error, Error::Compile(it) if it.contains(words)),
                "{body}: {error}"
            );
        }
    }
}

#[test]
fn launches_that_a_gpu_refuses() {
    if crate::cases::must_skip() {
        return;
    }
    let text = "__global__ void __launch_bounds__(64) k(int* x) { __shared__ char tile[40000]; }";
    let launches = [
        ("grid's x size is 0", Launch::new([0, 1, 1], ONE_THREAD)),
        (
            "grid's y size is 65536",
            Launch::new([1, 65536, 1], ONE_THREAD),
        ),
        ("block's z size is 65", Launch::new(ONE_THREAD, [1, 1, 65])),
        ("1056 threads", Launch::new(ONE_THREAD, [32, 33, 1])),
        (
            "__launch_bounds__ allows 64",
            Launch::new(ONE_THREAD, [65, 1, 1]),
        ),
        (
            "49153 bytes",
            Launch::new(ONE_THREAD, ONE_THREAD).shared(9153),
        ),
    ];
    for compiler in compilers() {
        run(
            compiler,
            text,
            Launch::new(ONE_THREAD, [64, 1, 1]).shared(9152),
        )
        .unwrap();
        for (words, launch) in launches {
            let found = finding(run(compiler, text, launch));
            assert!(
                found.fault == Fault::InvalidLaunch && found.message.contains(words),
                "{found}"
            );
        }
    }
}

#[test]
fn broken_source_is_an_error_at_any_cut() {
    if crate::cases::must_skip() {
        return;
    }
    let text = "#include \"é\n#include <\nextern __shared__ float s[]; /* ü */ __device__ int a, b[2] = {1};\n\
                __global__ void __launch_bounds__(1) k(int* x) { for (;;) while (x) goto y; '\\'' \"\\";
    for (cut, _) in text.char_indices().step_by(7) {
        let error = run(
            &compilers()[0],
            &text[..cut],
            Launch::new(ONE_THREAD, ONE_THREAD),
        )
        .unwrap_err();
        assert!(matches!(error, Error::Compile(_)), "{error}");
    }
}
