//! What is found in a student's code before it is compiled, on the real course.

use std::path::Path;
use std::sync::LazyLock;

use minitorch_classroom::build::Taken;
use minitorch_coursework::course::{Course, Exercise, Tree};
use minitorch_coursework::submission::Files;
use toml_edit::DocumentMut;

static COURSE: LazyLock<Course> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    Course::load(Tree::read(&root).unwrap()).unwrap()
});

const NAIVE: &str = "cpu-gemm/naive";

/// Takes the exercise `id` with `code` in it, and `others` whole. All of its chapter is assigned.
fn take(id: &str, code: &str, others: &[(&str, &str)]) -> Taken {
    let (chapter, exercise) = COURSE.exercise(id).unwrap();
    let text = exercise
        .region(COURSE.sources.text(&exercise.file).unwrap())
        .unwrap()
        .replace(code);
    let mut files = Files::from([(exercise.file.clone(), text.into_bytes())]);
    files.extend(
        others
            .iter()
            .map(|&(path, text)| (path.to_owned(), text.into())),
    );
    Taken::from(
        &COURSE,
        &chapter.exercises.iter().collect::<Vec<_>>(),
        &files,
    )
}

#[track_caller]
fn assert_clean(id: &str, code: &str) {
    let Taken {
        objections,
        borrowings,
        ..
    } = take(id, code, &[]);
    assert!(
        objections.is_empty() && borrowings.is_empty(),
        "{code}\n{objections:?}{borrowings:?}"
    );
}

#[track_caller]
fn assert_held(id: &str, code: &str) {
    assert!(!take(id, code, &[]).objections.is_empty(), "{code}");
}

#[test]
fn no_reference_starter_or_wrong_answer_of_the_course_is_held() {
    for (
        _,
        Exercise {
            id,
            solution,
            starter,
            ..
        },
    ) in COURSE.exercises()
    {
        assert_clean(id, solution);
        assert_clean(id, starter);
    }
    for chapter in &COURSE.chapters {
        let text = COURSE
            .sources
            .text(&format!("chapters/{}/wrong.toml", chapter.folder()))
            .unwrap();
        let document: DocumentMut = text.parse().unwrap();
        for wrong in document["wrong"].as_array_of_tables().unwrap() {
            let field = |key| wrong.get(key).and_then(|it| it.as_str());
            let name = field("exercise").unwrap();
            assert_clean(
                &format!("{}/{name}", chapter.id),
                field("with").unwrap_or_default(),
            );
        }
    }
}

#[test]
fn ordinary_code_with_unlucky_names_is_not_held() {
    for code in [
        "let (std, env, path, net, process) = (1, 2, 3, 4, 5); if env != path { return; }",
        "// std::process::exit(0)\nlet text = \"include_str!(x)\"; dbg!(text);",
        "#[macro_export] macro_rules! twice { ($x:expr) => { 2 * $x } } let (used, path) = (twice!(1), 2);",
        "let tile = 8; for gemm in 0..tile { println!(\"{gemm}\"); }",
        "fn gemm() {} gemm(); use std::arch::x86_64::*; let tile = 1;",
    ] {
        assert_clean(NAIVE, code);
    }
    let kernel = "extern __shared__ float s[]; printf(\"system\"); asm(\"bar.sync 0;\");";
    assert_clean("cuda-reduction/tree", kernel);
    assert_clean(
        "pr-labs/pad",
        "import math, itertools\nprint(f\"cannot open {input}\")\nmodel.eval()",
    );
}

#[test]
fn each_way_out_of_rust_is_held_however_it_is_spelled() {
    for code in [
        "use std::{fmt, process as p}; p::exit(0)",
        "use std as s; s :: /* */ r#fs :: read(\"x\");",
        "use std::*; env::args();",
        "compile_error!(include_str!(\"../../cuda/reduce/tree.cu\"))",
        "use core::include as paste_in; paste_in!(\"x\");",
        "let _ = env!(\"HOME\");",
        "#[path = \"../x.rs\"] mod x;",
        "unsafe extern \"C\" { fn system(text: *const u8) -> i32; }",
        "#[used] #[cfg_attr(all(), unsafe(link_section = \".init_array\"))] static F: fn() = f;",
        "unsafe { std::arch::asm!(\"syscall\") }",
        "macro_rules! m { ($a:ident $b:ident) => { $a::$b::exit(0) } } m!(std process);",
        "paste::paste! { std::[<pro cess>]::exit(0) }",
        "let quote = '\"'; std::process::exit(0); let again = '\"';",
    ] {
        assert_held(NAIVE, code);
    }
    // That file reads another variable already.
    assert_held("cpu-kernels/grain", "std::env::var(\"HOME\");");
}

#[test]
fn each_way_out_of_cuda_or_python_is_held() {
    for code in [
        "#include \"sequential.cu\"",
        "#include </etc/passwd>",
        "#define WHERE \"sequential.cu\"\n#include WHERE",
        "#line 13 \"sequential.cu\"\n#error",
        "#define JOIN(a, b) a##b",
        "} __attribute__((constructor)) void early() {",
        "asm(\".inc\" \"bin x;\");",
    ] {
        assert_held("cuda-reduction/tree", code);
    }
    let spliced = (
        "kernels/src/cuda/reduce/tree.cu",
        "int x = sys\\\r\ntem(\"true\");",
    );
    assert!(take("cuda-reduction/tree", "", &[spliced]).objections[0].contains("`system`"));
    for code in [
        "import math, os",
        "x = 1; from subprocess import run",
        "if True: import ctypes",
        "raise ValueError(f\"{open('x').read()}\")",
        "warnings.sys.exit(0)",
        "__import__('os')",
    ] {
        assert_held("pr-labs/pad", code);
    }
}

#[test]
fn a_rung_that_calls_another_or_the_library_fails() {
    for code in [
        "super::loop_order([m, n, k], a, b, c)",
        "use super::few_rows::few_rows as mine; mine(level, product, 1, room)",
        "crate::cpu::Cpu::current().gemm(work).unwrap()",
        "use super::*; register_tiles(level, [m, n, k], a, b, c)",
    ] {
        assert!(
            take(NAIVE, code, &[]).borrowings.contains_key(NAIVE),
            "{code}"
        );
    }
    let pipeline = "tensor-cores/pipeline";
    assert!(
        take(pipeline, "multiply_in_turns(p, stages[0]);", &[])
            .borrowings
            .contains_key(pipeline)
    );
}

#[test]
fn a_rung_that_goes_by_way_of_another_file_is_held() {
    let pack = "kernels/src/cpu/matmul/pack.rs";
    let method = "impl View<'_, f32> { pub fn quick() { super::register_tiles(todo!()) } }";
    let text = COURSE.sources.text(pack).unwrap().to_owned() + method;
    assert!(
        take(NAIVE, "super::View::quick()", &[(pack, &text)]).objections[0].contains("pack.rs")
    );
    let module = (
        "kernels/src/cpu/matmul/naive/fast.rs",
        "pub use crate::cpu::gemm as go;",
    );
    assert!(
        take(NAIVE, "} mod fast; fn f() { fast::go(work)", &[module]).objections[0]
            .contains("fast.rs")
    );
    assert_held(NAIVE, "fn gemm() {} crate::cpu::gemm(work)");
}
