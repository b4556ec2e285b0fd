//! Setting an assignment.

use std::fs::File;
use std::process::Command;

use crate::sandbox::{Said, Sandbox};

/// Runs the runner on the real course, which it embeds.
#[track_caller]
fn real(sandbox: &Sandbox, arguments: &str, status: i32) -> Said {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minitorch"));
    Said::by(
        command
            .args(arguments.split(' '))
            .current_dir(&sandbox.root),
        status,
    )
}

#[test]
fn a_new_assignment_is_out_of_100_and_replaces_no_file() {
    let sandbox = Sandbox::empty();
    real(&sandbox, "class new hw.toml 10 cpu-reduction 8", 0).has("100  in all");
    real(&sandbox, "class new hw.toml 10", 2).has("hw.toml exists");
    real(&sandbox, "class new other.toml 99", 2).has("there is no chapter `99`");
}

#[test]
fn an_entry_of_its_own_leaves_the_chapters_share() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "hw.toml",
        "\u{feff}format = 1\r\ntitle = 'HW'\r\nchapters.10 = 60\r\nexercises.'cpu-gemm/naive' = 2.5\r\n\
         problems = { cpu-gemm = 30, 'cpu-gemm/naive' = 1 }\r\n\
         [speed]\r\nno_marks_beyond = 4\r\nfor.'cpu-gemm/naive'.full_marks_within = 2\r\n",
    );
    real(&sandbox, "class show hw.toml", 0)
        .has(" 2.5  cpu-gemm/naive\n")
        .has(" 15  cpu-gemm/pack\n")
        .has(" 0  cpu-gemm/threads\n")
        .has(" 1  speed of cpu-gemm/naive: all within 2×, none beyond 4×")
        .has(" 10  speed of cpu-gemm/loop-order: all within 1.2×, none beyond 4×")
        .has("93.5  in all");
}

#[test]
fn a_mistake_is_named_with_its_key_and_its_fix() {
    let sandbox = Sandbox::empty();
    for (lines, key, fix) in [
        ("chapter.10 = 5", "unknown field `chapter`", "`chapters`"),
        ("chapters.10 = '5'", "line 3", "expected a number"),
        ("chapters.10 = -5", "chapters.10", "from 0"),
        ("chapters.10 = nan", "chapters.10", "from 0"),
        ("chapters.10 = 0", "nothing has any points", "[chapters]"),
        (
            "chapters = { 10 = 5, cpu-gemm = 5 }",
            "chapters.cpu-gemm",
            "Delete",
        ),
        ("chapters.gemm = 5", "chapters.gemm", "cpu-gemm"),
        (
            "exercises.cpu-gemm = 5",
            "exercises.\"cpu-gemm\"",
            "Move it to [chapters]",
        ),
        ("exercises.cpu-gemm/naive = 5", "line 3", "quotes"),
        ("exercises.'cpu-gemm/niave' = 5", "niave", "cpu-gemm/naive"),
        (
            "chapters.10 = 5\nproblems.cuda-gemm = 5",
            "problems.\"cuda-gemm\"",
            "Assign one",
        ),
        (
            "chapters.10 = 5\nproblems.10 = 5\nspeed.no_marks_beyond = 1",
            "no_marks_beyond",
            "greater",
        ),
        (
            "chapters.10 = 5\nprivate_tests = { folder = 'x', points = 1 }",
            "private_tests.folder",
            "path",
        ),
    ] {
        sandbox.write("hw.toml", &format!("format = 1\ntitle = 'HW'\n{lines}\n"));
        real(&sandbox, "class show hw.toml", 2)
            .has("hw.toml")
            .has(key)
            .has(fix);
    }
    sandbox.write("hw.toml", "format = 2\nnovelty = true\n");
    real(&sandbox, "class show hw.toml", 2).has("Install the newest runner");
}

#[test]
fn an_autograder_leaves_out_speed_and_carries_the_runners_source() {
    let sandbox = Sandbox::empty();
    real(&sandbox, "class new hw.toml 10", 0);
    real(&sandbox, "class gradescope hw.toml", 0)
        .has("points to 70")
        .has("30 points for speed");
    let zip = File::open(sandbox.root.join("autograder.zip")).unwrap();
    zip::ZipArchive::new(zip)
        .unwrap()
        .extract(sandbox.root.join("source"))
        .unwrap();
    real(
        &sandbox,
        "class show source/assignment.toml --course source/course",
        0,
    )
    .lacks("speed");
    sandbox
        .tool(
            "cargo metadata --no-deps --format-version=1 --manifest-path source/runner/Cargo.toml",
        )
        .has("chapters/runner/src/main.rs");
}
