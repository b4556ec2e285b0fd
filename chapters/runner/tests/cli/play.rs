//! `minitorch play`.

use crate::sandbox::{ADD_STUB, SUMS, Said, Sandbox};
use crate::update::course_and_workspace;

const LIBRARY: &str = "minitorch/src/lib.rs";
const PRELUDE: &str = "pub mod prelude { pub type Result<T> = std::result::Result<T, String>; }\n";

#[test]
fn a_program_and_pasted_statements_run_against_the_learners_code() {
    let workspace = Sandbox::workspace("");
    workspace.write(LIBRARY, &(workspace.read(LIBRARY) + PRELUDE));
    let statement = "println!(\"sum {}\", minitorch::sums::add(2, 3));";
    workspace.write("play/main.rs", &format!("fn main() {{ {statement} }}"));
    workspace.run("play", 1).has("sums/add is not solved yet");

    workspace.edit(SUMS, ADD_STUB, "10 * a + b");
    workspace.run("play", 0).has("sum 23");
    workspace.write("pasted.rs", &format!("\u{feff}{statement}\r\n// The end."));
    workspace.run("play pasted.rs", 0).has("sum 23");

    let tests = "exercises/tests/ch01_sums.rs";
    let good_tests = workspace.read(tests);
    workspace.write(tests, "fn unfinished(");
    workspace.run("play", 0).has("sum 23");
    workspace.write(tests, &good_tests);

    workspace.write("pasted.rs", "let x = 1;\nminitorch::means::mean(&[x]);");
    workspace
        .run("play pasted.rs", 1)
        .has("pasted.rs:2")
        .has("up to chapter 1");
    workspace.run("check sums/add", 1).lacks("pasted");
}

#[test]
fn a_listing_is_copied_once_and_then_is_the_learners() {
    let (course, workspace) = course_and_workspace("--solved");
    let listing =
        "fn main() {\n    // ANCHOR: all\n    println!(\"{}\", minitorch::sums::add(40, 2));\n}\n";
    course.write("book/listings/01-sums/answer.rs", listing);
    workspace.run("play 1/answer", 0).has("42");
    Said(workspace.read("play/01-sums/answer.rs")).lacks("ANCHOR");

    workspace.edit("play/01-sums/answer.rs", "40", "50");
    workspace.run("play sums/answer", 0).has("52");
    workspace.run("play sums/other", 2).has("01-sums/answer");

    let listing = "fn main() { print!(\"{}\", include_str!(\"launch.cu\")); }";
    course.write("book/listings/01-sums/launch.rs", listing);
    course.write("book/listings/01-sums/launch.cu", "// The kernel.");
    workspace.run("play 1/launch", 0).has("// The kernel.");
}
