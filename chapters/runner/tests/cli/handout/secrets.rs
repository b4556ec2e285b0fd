//! What a handout must not hold.

use std::fs;
use std::path::Path;
use std::process::Command;

use minitorch_coursework::course::{Course, Tree};
use walkdir::WalkDir;

use super::{EDITION, hand_out, student};
use crate::sandbox::{Said, Sandbox, lacks};

/// An answer shorter than this turns up anywhere by chance.
const MIN_TELLING_LETTERS: usize = 30;

/// What is left of code once JSON's and HTML's escapes, and all punctuation, are taken out.
fn letters(text: &str) -> String {
    let mut text = text.to_owned();
    for escape in ["\\\\n", "\\n", "&amp;", "&lt;", "&gt;", "&quot;"] {
        text = text.replace(escape, "");
    }
    text.retain(|letter| letter.is_ascii_alphanumeric());
    text
}

/// The path and the text of each file under `folder`.
fn files(folder: &Path) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
            let bytes = fs::read(entry.path()).unwrap();
            files.push((
                path.replace('\\', "/"),
                String::from_utf8_lossy(&bytes).into_owned(),
            ));
        }
    }
    files
}

/// The letters of every file of a handout, and of its git objects unpacked.
fn everything(out: &Path) -> String {
    let mut git = Command::new("git");
    git.args(["cat-file", "--batch-all-objects", "--batch"])
        .current_dir(out.join("starter"));
    let objects = git.output().unwrap().stdout;
    assert!(!objects.is_empty());
    let mut everything = letters(&String::from_utf8_lossy(&objects));
    everything.extend(files(out).iter().map(|(_, text)| letters(text)));
    everything
}

/// Hands out an assignment of the real course, and looks everywhere in it for each solution that
/// the starter lacks. Those must include `unsolved`, and must not include `solved`.
fn scan(lines: &str, unsolved: &[&str], solved: &[&str]) -> Option<Sandbox> {
    if lacks(&["git"]) {
        return None;
    }
    let instructor = Sandbox::on_the_real_course();
    instructor.write(
        "private/secret.rs",
        "#[test]\nfn kept_from_the_class() {}\n",
    );
    let private = "private_tests = { folder = 'private', points = 1 }";
    hand_out(&instructor, "out", &format!("{private}\n{lines}"));
    let everything = everything(&instructor.root.join("out"));
    assert!(!everything.contains("keptfromtheclass"));

    let course = Course::load(Tree::read(&instructor.course).unwrap()).unwrap();
    let mut withheld = Vec::new();
    for (_, exercise) in course.exercises() {
        let id = exercise.id.as_str();
        let [in_starter, in_runner] = ["starter", EDITION].map(|folder| {
            let text = instructor.read(&format!("out/{folder}/{}", exercise.file));
            exercise.region(&text).unwrap().code()
        });
        assert_eq!(in_starter, in_runner, "{id}");
        let answer = letters(&exercise.solution);
        if in_starter == exercise.solution {
            assert!(everything.contains(&answer), "the search cannot find {id}");
            continue;
        }
        assert_eq!(in_starter, exercise.starter, "{id}");
        withheld.push(id);
        // Flawed code may differ from its fix by a sign, or by a line too many.
        if answer.len() >= MIN_TELLING_LETTERS && !letters(&exercise.starter).contains(&answer) {
            assert!(
                !everything.contains(&answer),
                "the handout has the solution of {id}"
            );
        }
    }
    let record = instructor.read("out/starter/.minitorch/edition.json");
    let record: serde_json::Value = serde_json::from_str(&record).unwrap();
    let checksums = record["references"].as_object().unwrap();
    for &id in &withheld {
        assert!(!checksums.contains_key(id), "there is a checksum of {id}");
    }
    unsolved
        .iter()
        .for_each(|id| assert!(withheld.contains(id), "{id} is solved"));
    solved
        .iter()
        .for_each(|id| assert!(!withheld.contains(id), "{id} is not solved"));
    Some(instructor)
}

#[test]
fn the_first_chapters_handout_holds_no_solution_at_all() {
    scan(
        "chapters.1 = 100",
        &["storage/round-up", "dtypes/promote", "gpt/heads"],
        &[],
    );
}

#[test]
fn a_handout_of_two_chapters_holds_only_what_they_stand_on() {
    let lines = "chapters.10 = 50\nproblems.10 = 9\nexercises.'cuda-gemm/shared' = 50";
    let unsolved = [
        "cpu-gemm/naive",
        "cpu-gemm/threads",
        "cuda-gemm/registers",
        "autograd/mm",
    ];
    let solved = [
        "cpu-reduction/softmax",
        "cuda-reduction/tree",
        "cuda-gemm/naive",
    ];
    let Some(instructor) = scan(lines, &unsolved, &solved) else {
        return;
    };
    assert_eq!(instructor.tool("git -C out/starter status --short").0, "");

    let out = files(&instructor.root.join("out"));
    for (path, text) in &out {
        let is_the_graders = path.starts_with("runner/chapters/classroom/");
        assert!(
            !is_the_graders || !text.contains("\n    #[test]\n"),
            "{path} has its tests"
        );
        let is_for_learners = path.contains("exercises/tests/") || path.contains("book/listings/");
        let is_test = path.contains("/tests/") && !is_for_learners;
        assert!(
            !is_test && !path.ends_with("wrong.toml"),
            "{path} is handed out"
        );
    }
    require_a_students_book(&out);
    require_a_whole_runner(&instructor, &out);
}

fn require_a_students_book(out: &[(String, String)]) {
    let has = |wanted: &str| out.iter().any(|(path, _)| path == wanted);
    assert!(has("book/chapters/10-cpu-gemm.html") && has("book/manuals/timing.html"));
    assert!(
        out.iter()
            .any(|(path, _)| path.starts_with("book/searchindex"))
    );
    for page in [
        "instructor",
        "intake",
        "handout",
        "hosts",
        "integrity",
        "authoring",
        "maintainer",
    ] {
        assert!(!has(&format!("book/manuals/{page}.html")));
        assert!(!has(&format!("{EDITION}/book/src/manuals/{page}.md")));
        for (path, text) in out.iter().filter(|(path, _)| path.starts_with("book/")) {
            let is_linked = ['/', '"']
                .iter()
                .any(|it| text.contains(&format!("{it}{page}.html")));
            assert!(!is_linked, "{path} leads to {page}.html");
        }
    }
}

/// Building it takes minutes. This finds a crate or a shared module that has been left out.
fn require_a_whole_runner(instructor: &Sandbox, out: &[(String, String)]) {
    let manifest = "--manifest-path out/runner/Cargo.toml";
    instructor
        .tool(&format!("cargo tree --offline --locked {manifest}"))
        .has("minitorch-sim")
        .lacks("warning");
    for (path, text) in out
        .iter()
        .filter(|(path, _)| path.starts_with("runner/chapters/"))
    {
        let folder = instructor.root.join("out").join(path).with_file_name("");
        for rest in text.split("\n#[path = \"").skip(1) {
            let module = rest.split('"').next().unwrap();
            assert!(folder.join(module).is_file(), "{path} needs {module}");
        }
    }
}

#[test]
fn a_rung_that_would_pass_for_an_assigned_one_stays_unsolved() {
    let lines = "exercises = { 'cuda-reduction/tree' = 50, 'cuda-reduction/shuffle' = 50 }";
    let unsolved = ["cuda-reduction/sequential"];
    let Some(instructor) = scan(lines, &unsolved, &["cuda-reduction/atomic"]) else {
        return;
    };
    Said(instructor.read("out/starter/ASSIGNMENT.md"))
        .has("cuda-reduction/sequential, because its solution would give away cuda-reduction/tree");
}

#[test]
fn so_does_a_larger_tiling_and_the_same_answer_in_another_language() {
    let lines = "[exercises]\n'cuda-gemm/shared' = 1\n'floats/round-bf16' = 1\n\
                 'casting/float-division' = 1\n'pr-labs/clamp' = 1";
    let unsolved = [
        "cuda-gemm/registers",
        "floats/cuda-bf16",
        "casting/cuda-division",
        "pr-labs/where",
    ];
    scan(
        lines,
        &unsolved,
        &["cuda-gemm/cublas", "floats/widen", "pr-labs/clamp-test"],
    );
}

#[test]
fn a_kernel_that_calls_a_withheld_one_cannot_be_handed_out() {
    let instructor = Sandbox::on_the_real_course();
    instructor.write(
        "hw.toml",
        "format = 1\ntitle = 'HW'\n\
         exercises = { 'cuda-reduction/tree' = 50, 'cuda-reduction/softmax' = 50 }",
    );
    instructor
        .run("class starter hw.toml --out out", 2)
        .has("Assign cuda-reduction/shuffle too");
    assert!(!instructor.root.join("out").exists());
}

#[test]
fn what_an_instructor_keeps_in_a_clone_stays_there() {
    if lacks(&["git"]) {
        return;
    }
    let clone = Sandbox::course();
    clone.write(
        "exercises/tests/hidden/extra.rs",
        "#[test]\nfn zebra_test() {}\n",
    );
    clone.write("exercises/tests/hidden/data/inputs.txt", "zebra inputs");
    clone.write("chapters/01-sums/notes.md", "zebra notes");
    clone.write("book/src/staff/exam.md", "# Exam\n\nzebra questions");
    let summary = clone.read("book/src/SUMMARY.md");
    let part = "\n# For instructors and maintainers\n\n- [Exam](staff/exam.md)\n";
    clone.write("book/src/SUMMARY.md", &(summary + part));
    clone.write(
        "book/src/chapters/02-means.md",
        "# Means\n\nSee [the\nexam](../staff/exam.md#top), [its marks][marks] and \
         [sums](01-sums.md).\n\n[marks]: ../staff/exam.md\n\n\
         ```rust\n{{#include ../../../minitorch/src/means.rs}}\n```\n",
    );
    let private = "private_tests = { folder = 'exercises/tests/hidden', points = 1 }";
    hand_out(&clone, "out", &format!("chapters.2 = 10\n{private}"));
    student(&clone, "out").run("book --out ../served", 0);

    let everything = everything(&clone.root.join("out"));
    for secret in [
        "zebratest",
        "zebrainputs",
        "zebranotes",
        "zebraquestions",
        "sumcheckeddiv",
    ] {
        assert!(!everything.contains(secret), "{secret} is handed out");
    }
    for book in ["book", "served"] {
        Said(clone.read(&format!("out/{book}/chapters/02-means.html")))
            .has("See the\nexam, its marks and <a href=\"01-sums.html\">sums</a>.")
            .lacks("exam.html");
        Said(clone.read(&format!("out/{book}/index.html"))).has("Which files are graded");
    }
}

#[test]
fn the_long_tail_is_kept_back_until_python() {
    let course = Sandbox::course();
    course.write("minitorch/src/long_tail/mod.rs", "mod einsum;\n");
    course.write("minitorch/src/long_tail/einsum.rs", "fn contract() {}\n");
    hand_out(&course, "early", "chapters.1 = 100");
    Said(everything(&course.root.join("early"))).lacks("fncontract");

    let manifest = "chapters/02-means/chapter.toml";
    course.edit(manifest, "format = 1\n", "format = 1\npython = true\n");
    hand_out(&course, "late", "chapters.2 = 100");
    Said(everything(&course.root.join("late"))).has("fncontract");
}
