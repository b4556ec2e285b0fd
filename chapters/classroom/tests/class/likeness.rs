//! Copies of the reference and of a classmate, and their disguises.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use minitorch_classroom::class::{Evidence, Examined, Given, Kind, Member, Part, Register};
use minitorch_classroom::likeness::like_reference;
use minitorch_classroom::tokens::{self, Language, tokens};
use minitorch_coursework::course::{self, Course, Exercise, Tree};

use crate::support::{NAIVE, member, register, store, timed};

pub const FILE: &str = "kernels/src/cpu/matmul/naive.rs";
pub const MODULE: &str = "kernels/src/cpu/matmul/naive/mine.rs";

/// An answer that is not the reference's.
pub const ANSWER: &str = "c.fill(0.0);
let depth = k - k % 2;
let rows = c.chunks_mut(n.max(1)).enumerate();
for (i, row) in rows {
    let left = &a[i * k..(i + 1) * k];
    for (j, out) in row.iter_mut().enumerate() {
        for p in (0..depth).step_by(2) {
            *out += left[p] * b[p * n + j] + left[p + 1] * b[(p + 1) * n + j];
        }
        if depth < k {
            *out += left[depth] * b[depth * n + j];
        }
    }
}
";

pub static COURSE: LazyLock<Course> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    Course::load(Tree::read(&root).unwrap()).unwrap()
});

fn exercise(id: &str) -> &'static Exercise {
    COURSE.exercise(id).unwrap().1
}

/// The exercise's file, with `answer` in it.
fn code(exercise: &Exercise, answer: &str) -> BTreeMap<String, String> {
    let region = exercise
        .region(COURSE.sources.text(&exercise.file).unwrap())
        .unwrap();
    [(exercise.file.clone(), region.replace(answer))].into()
}

pub fn naive(answer: &str) -> BTreeMap<String, String> {
    code(exercise(NAIVE), answer)
}

fn is_flagged(exercise: &Exercise, code: &BTreeMap<String, String>) -> bool {
    !like_reference(code, &[exercise]).is_empty()
}

/// Replaces whole words.
pub fn rename(code: &str, names: &[(&str, &str)]) -> String {
    let word = regex::Regex::new(r"\w+").unwrap();
    let new = |found: &regex::Captures| {
        names
            .iter()
            .find(|it| it.0 == &found[0])
            .map_or(&found[0], |it| it.1)
            .to_owned()
    };
    word.replace_all(code, new).into_owned()
}

/// A class whose students have this code, and pass every test.
pub fn class(code: Vec<BTreeMap<String, String>>) -> (Register, Vec<Evidence>) {
    let members = (0..code.len()).map(|number| member(number, &format!("Student{number}")));
    let mut register = register(members.collect());
    let Exercise {
        starter, solution, ..
    } = exercise(NAIVE);
    let [starter, reference] = [starter, solution].map(|it| naive(it)[FILE].clone());
    register
        .given
        .insert(FILE.to_owned(), Given { starter, reference });
    let evidence = code.into_iter().map(|code| {
        let like_reference = like_reference(&code, &[exercise(NAIVE)]);
        Evidence::Examined(Examined {
            code,
            like_reference,
            ..timed(1.0)
        })
    });
    (register, evidence.collect())
}

/// Each student's integrity flags. Nobody may lose a point.
fn flags((register, evidence): &(Register, Vec<Evidence>)) -> Vec<String> {
    let root = tempfile::tempdir().unwrap();
    let cards = store(root.path(), register, evidence)
        .cards(register, &Default::default())
        .unwrap();
    assert!(cards.iter().all(|card| card.score() == Some(100.0)));
    cards
        .iter()
        .map(|card| card.integrity_flags().join(" | "))
        .collect()
}

#[test]
fn doubled_semicolons_comments_and_padding_hide_no_solution_of_the_course() {
    let mut checked = 0;
    for (_, exercise) in COURSE.exercises() {
        let language = Language::of(&exercise.file);
        let solution = tokens(&exercise.solution, language);
        if exercise.kind == course::Kind::Fix || solution.len() < 70 {
            continue;
        }
        let disguised = match language {
            Language::Rust => exercise
                .solution
                .replace(";\n", ";; /* mine */ let _spare = 1;\n"),
            Language::Cuda => exercise.solution.replace(";\n", ";; (void)0; // mine\n"),
            Language::Python => exercise.solution.replace("\n", "  # mine\n"),
        };
        assert!(
            is_flagged(exercise, &code(exercise, &disguised)),
            "{}",
            exercise.id
        );
        checked += 1;
    }
    assert!(checked > 50, "only {checked}");
}

#[test]
fn renaming_every_variable_hides_no_solution_of_the_course() {
    for (_, exercise) in COURSE.exercises().filter(|it| it.1.file.ends_with(".rs")) {
        let solution = tokens(&exercise.solution, Language::Rust);
        let is_member = |name| {
            solution
                .windows(2)
                .any(|it| matches!(it[0].text, "." | "::") && it[1].text == name)
        };
        let defined = solution
            .windows(2)
            .filter(|it| matches!(it[0].text, "let" | "for" | "fn"));
        let defined = defined
            .map(|it| it[1])
            .filter(|it| it.kind == tokens::Kind::Word);
        let defined = defined
            .map(|it| it.text)
            .filter(|&it| it != "mut" && !is_member(it));
        let new: Vec<_> = defined.map(|name| (name, format!("my_{name}"))).collect();
        let new: Vec<_> = new.iter().map(|(old, new)| (*old, new.as_str())).collect();
        let [plain, renamed] = [&exercise.solution, &rename(&exercise.solution, &new)]
            .map(|answer| is_flagged(exercise, &code(exercise, answer)));
        assert_eq!(plain, renamed, "{}", exercise.id);
    }
}

#[test]
fn what_is_handed_out_is_never_taken_for_the_reference() {
    for (_, exercise) in COURSE.exercises() {
        let touched = format!("begun;\n{}", exercise.starter);
        assert!(
            !is_flagged(exercise, &code(exercise, &touched)),
            "{}",
            exercise.id
        );
    }
}

#[test]
fn the_reference_is_found_in_a_helper_in_a_module_and_out_of_order() {
    let mut split = naive(
        "for row in 0..m { for column in 0..n {
            c[row * n + column] = mine::dot(a, b, [row, column], n, k);
        } }",
    );
    assert!(!is_flagged(exercise(NAIVE), &split));
    let helper = "pub fn dot(x: &[f32], y: &[f32], [r, s]: [usize; 2], w: usize, d: usize) -> f32 {
        let mut total: f32 = 0.0_f32;
        for q in 0..d { total += (x[r * d + q] * y[q * w + s]); }
        return total;
    }";
    split.insert(MODULE.to_owned(), helper.to_owned());
    assert!(is_flagged(exercise(NAIVE), &split));

    let tile = exercise("cpu-gemm/register-tile");
    let (first, rest) = tile.solution.split_once('\n').unwrap();
    let reordered = rest.replacen("let mut step", &format!("{first}\nlet mut step"), 1);
    assert_ne!(reordered, rest);
    assert!(is_flagged(tile, &code(tile, &reordered)));
}

#[test]
fn other_answers_and_a_solution_in_a_comment_are_not_the_reference() {
    let solution = &exercise(NAIVE).solution;
    let in_place = "c.fill(0.0); for i in 0..m { for j in 0..n { for p in 0..k {
        c[i * n + j] += a[i * k + p] * b[p * n + j]; } } }";
    for answer in [ANSWER, in_place, &format!("/* {solution} */ todo!()")] {
        assert!(!is_flagged(exercise(NAIVE), &naive(answer)), "{answer}");
    }
}

#[test]
fn a_classmates_code_is_found_renamed_padded_reordered_and_moved() {
    let (first, rest) = ANSWER.split_once("let rows").unwrap();
    let (fill, depth) = first.split_once('\n').unwrap();
    let body = format!("{depth}{fill}\nlet rows{rest}");
    let body = body.replace(
        ";\n",
        ";;\nlet _ = m + 1; if false { n.count_ones(); } // mine\n",
    );
    let body = rename(
        &body,
        &[("depth", "even"), ("left", "größe"), ("i", "j"), ("j", "i")],
    );
    let mut moved = naive("mine::go([m, n, k], a, b, c)");
    moved.insert(
        MODULE.to_owned(),
        format!("pub fn go([m, n, k]: [usize; 3]) {{\n{body}}}"),
    );
    let flags = flags(&class(vec![
        naive(ANSWER),
        naive("todo!()"),
        moved,
        naive("todo!()"),
    ]));
    assert_eq!(
        flags,
        [
            "like the code of Student2 (100%)",
            "",
            "like the code of Student0 (100%)",
            ""
        ]
    );
}

#[test]
fn a_copied_part_is_found_among_code_of_both_students_own() {
    let own = |student: usize| {
        let lines = (0..40).map(|line| format!("c[{line}] += a[{student}] * b[{student}];\n"));
        lines.collect::<String>()
    };
    let code = (0..8).map(|it| naive(&(own(it) + if it < 2 { ANSWER } else { "" })));
    let flags = flags(&class(code.collect()));
    assert!(
        flags[0].contains("Student1") && flags[2..].concat().is_empty(),
        "{flags:?}"
    );
}

#[test]
fn members_of_a_group_are_no_pair_and_count_as_one() {
    let mut class = class(vec![naive(ANSWER); 7]);
    let join = |members: &mut [Member], group: &str| {
        members
            .iter_mut()
            .for_each(|member| member.group = group.to_owned());
    };
    join(&mut class.0.members, "Team 1");
    assert_eq!(flags(&class).concat(), "");
    join(&mut class.0.members[2..], "Team 2");
    assert_eq!(
        flags(&class)[6],
        "like the code of Student0 and Student1 (100%)"
    );
}

#[test]
fn what_most_of_the_class_writes_makes_no_pair_but_a_ring_is_found() {
    let ring = |size| {
        let code = (0..40).map(|it| naive(if it < size { ANSWER } else { "todo!()" }));
        flags(&class(code.collect()))
            .iter()
            .filter(|it| !it.is_empty())
            .count()
    };
    assert_eq!([ring(4), ring(25)], [4, 0]);
}

#[test]
fn a_short_reference_that_many_arrive_at_is_no_flag_unless_it_is_all_their_work() {
    let mut class = class(vec![naive(&exercise(NAIVE).solution); 6]);
    assert_eq!(flags(&class), ["like the reference: cpu-gemm/naive"; 6]);
    let other = Part {
        id: "cpu-gemm/pack".to_owned(),
        points: 0.0,
        kind: Kind::Exercise,
    };
    class.0.rubric.parts.push(other);
    assert_eq!(flags(&class).concat(), "");
}

#[test]
fn any_text_is_compared_without_a_panic() {
    let text = "fn é(#[a) { } } ) ] let : struct S { a: b } #pragma\n# def f(\n x::y.é::<( for = '";
    for (end, _) in text.char_indices() {
        let files = ["a.rs", "a.cu", "a.py"].map(|path| (path.to_owned(), text[..end].to_owned()));
        assert!(!is_flagged(exercise(NAIVE), &files.into()));
    }
}

#[test]
fn padding_that_reuses_the_copied_names_hides_nothing() {
    let pad = |code: &str| {
        let padding = "{ let (sum, left, out) = (0, 0, 0); } let i = i; let j = (j);
            fn unused(p: usize, depth: usize) {} for p in 0..0 {}";
        let lines = code.lines().map(|it| {
            if it.contains("+=") {
                format!("{padding}\n{it}\n")
            } else {
                format!("{it}\n")
            }
        });
        naive(&lines.collect::<String>())
    };
    assert!(is_flagged(exercise(NAIVE), &pad(&exercise(NAIVE).solution)));
    assert_eq!(
        flags(&class(vec![naive(ANSWER), pad(ANSWER)]))[0],
        "like the code of Student1 (100%)"
    );
}
