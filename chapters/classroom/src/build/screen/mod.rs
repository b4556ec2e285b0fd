//! Reading a student's code, before any of it is compiled, for what has no business in an exercise.
//!
//! A test runs in the same process as the code that it tests, so code that reaches outside that
//! process could forge a pass or quote a file. A finding is no accusation: a person decides.

mod cuda;
mod python;
pub mod rungs;
mod rust;

use std::collections::BTreeSet;
use std::fmt;

use minitorch_coursework::course::Course;

use crate::tokens::{Language, Token, tokens};

/// How many tokens make a use the same as one of the course's own.
const CONTEXT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Concern {
    Process,
    Environment,
    Files,
    Network,
    Foreign,
    BeforeMain,
    /// It builds names or code in a way that reading cannot follow.
    Hidden,
}

/// A token that raises a concern, by its index.
type Finding = (usize, Concern);

/// Returns a sentence for each kind of thing that `files`, given as path and text, should not do.
pub fn objections<'a>(
    course: &Course,
    files: impl Iterator<Item = (&'a str, &'a str)> + Clone,
) -> Vec<String> {
    let mut rust = files
        .clone()
        .filter(|(path, _)| Language::of(path) == Language::Rust);
    let has_macros = rust.any(|(path, text)| {
        text.contains("macro_rules") && rust::has_new_macro(text, own_text(course, path))
    });
    let mut objections = Vec::new();
    for (path, text) in files {
        let language = Language::of(path);
        let read = |text: &str| uses(text, language, has_macros);
        let provided: BTreeSet<_> = read(own_text(course, path)).map(|it| it.context).collect();
        let answers = course.exercises().filter(|(_, it)| it.file == path);
        // Where the reference needs such a word, any answer may.
        let needed = answers
            .flat_map(|(_, it)| read(&it.solution))
            .map(|it| it.word);
        let mut accepted: BTreeSet<_> = needed.collect();
        // Only in a test's own crate could an exported macro replace `assert!`.
        accepted.extend(path.contains("/src/").then(|| "macro_export".to_owned()));
        for Use {
            word,
            context,
            line,
            concern,
        } in read(text)
        {
            if !provided.contains(&context) && accepted.insert(word.clone()) {
                objections.push(format!("{path}:{line}: `{word}` {concern}"));
            }
        }
    }
    objections
}

struct Use {
    word: String,
    context: String,
    line: usize,
    concern: Concern,
}

fn uses(text: &str, language: Language, has_macros: bool) -> std::vec::IntoIter<Use> {
    let text = if language == Language::Cuda {
        cuda::spliced(text)
    } else {
        text.to_owned()
    };
    let tokens = tokens(&text, language);
    let findings = match language {
        Language::Rust => rust::findings(&tokens, has_macros),
        Language::Cuda => cuda::findings(&tokens),
        Language::Python => python::findings(&tokens),
    };
    let describe = |(at, concern): Finding| {
        let context: Vec<_> = tokens[at..]
            .iter()
            .take(CONTEXT)
            .map(|it| it.text)
            .collect();
        let word = tokens[at].text.chars().take(60).collect();
        Use {
            word,
            context: context.join(" "),
            line: tokens[at].line,
            concern,
        }
    };
    findings
        .into_iter()
        .map(describe)
        .collect::<Vec<_>>()
        .into_iter()
}

fn own_text<'a>(course: &'a Course, path: &str) -> &'a str {
    course.sources.text(path).unwrap_or_default()
}

/// The text of the token that is `step` places from `at`, or else nothing.
fn near<'a>(tokens: &[Token<'a>], at: usize, step: isize) -> &'a str {
    at.checked_add_signed(step)
        .and_then(|at| tokens.get(at))
        .map_or("", |token| token.text)
}

/// Finds `word` in a table of concerns and their words.
fn look_up(table: &[(Concern, &str)], word: &str) -> Option<Concern> {
    table
        .iter()
        .find(|(_, words)| words.split_whitespace().any(|it| it == word))
        .map(|it| it.0)
}

impl fmt::Display for Concern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Process => "can start or end a process",
            Self::Environment => "reads the environment",
            Self::Files => "reads or writes other files",
            Self::Network => "uses the network",
            Self::Foreign => "reaches code or symbols outside the exercise",
            Self::BeforeMain => "can run code before `main`",
            Self::Hidden => "builds names or code that the grader cannot read",
        })
    }
}
