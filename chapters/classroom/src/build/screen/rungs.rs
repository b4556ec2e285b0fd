//! Finding a rung that has another rung, or the library's kernel, do its work.

use std::collections::{BTreeMap, BTreeSet};

use minitorch_coursework::course::{Course, Exercise};

use super::rust::inside_imports;
use super::{near, own_text};
use crate::tokens::{Language, Token, defined_names, tokens};

/// A use of a name that is barred to an exercise.
pub struct Borrowing {
    pub sentence: String,
    /// Otherwise the name may be something of the student's own, and a person must look.
    pub is_certain: bool,
}

struct File<'a> {
    path: &'a str,
    tokens: Vec<Token<'a>>,
    provided: Vec<Token<'a>>,
}

/// Looks in the file of `exercise`, and in each of the student's `files` that it takes a helper from.
pub fn borrowing(
    course: &Course,
    exercise: &Exercise,
    files: &BTreeMap<String, String>,
) -> Option<Borrowing> {
    if exercise.barred.is_empty() {
        return None;
    }
    let read = |path| {
        let language = Language::of(path);
        let provided = tokens(own_text(course, path), language);
        File {
            path,
            tokens: tokens(&files[path], language),
            provided,
        }
    };
    let files = files.keys().map(|path| read(path.as_str()));
    let (mut reached, mut others): (Vec<_>, Vec<_>) =
        files.partition(|it| it.path == exercise.file);
    let mut next = 0;
    while let Some(file) = reached.get(next) {
        let words: BTreeSet<_> = file.tokens.iter().map(|token| token.text).collect();
        reached.extend(others.extract_if(.., |other| !other.offers().is_disjoint(&words)));
        next += 1;
    }

    let own: BTreeSet<_> = reached.iter().flat_map(File::offers).collect();
    let mut found = Vec::new();
    for file in &reached {
        for (token, is_path) in file.uses(&exercise.barred) {
            let sentence = format!(
                "{}:{}: {} may not use `{}`, which would do its work for it",
                file.path, token.line, exercise.id, token.text
            );
            // Another file may have helpers for several rungs.
            let is_certain = is_path && file.path == exercise.file && !own.contains(token.text);
            found.push(Borrowing {
                sentence,
                is_certain,
            });
        }
    }
    found.into_iter().rev().max_by_key(|it| it.is_certain)
}

impl<'a> File<'a> {
    /// The names by which another file can reach what the student added to this one.
    fn offers(&self) -> BTreeSet<&'a str> {
        let mut names = &defined_names(&self.tokens) - &defined_names(&self.provided);
        if self.provided.is_empty() {
            let stem = self.path.trim_end_matches(".rs").trim_end_matches("/mod");
            names.extend(stem.rsplit('/').next());
        }
        names
    }

    /// Each use of a `barred` name that may be the course's, and whether it is spelled as a path
    /// into the course. A variable or a function of the student's own may have such a name too.
    fn uses(&self, barred: &[String]) -> Vec<(Token<'a>, bool)> {
        let (tokens, imports) = (&self.tokens, inside_imports(&self.tokens));
        let is_cuda = Language::of(self.path) == Language::Cuda;
        let is_courses_glob = |at: usize| {
            let root = tokens[..at]
                .rsplit(|it| it.text == "use")
                .next()
                .and_then(<[_]>::first);
            imports[at] && tokens[at].text == "*" && root.is_some_and(|it| it.text != "std")
        };
        let has_glob = (0..tokens.len()).any(is_courses_glob);
        let has_macro = tokens.iter().any(|it| it.text == "macro_rules");
        let mut uses = Vec::new();
        for (at, &token) in tokens.iter().enumerate() {
            if !barred.iter().any(|name| name == token.text) {
                continue;
            }
            let [before, after] = [-1, 1].map(|step| near(tokens, at, step));
            let is_called = matches!(after, "(" | "::") || (is_cuda && after == "<");
            let is_path =
                before == "::" || imports[at] || (is_called && (before == "." || is_cuda));
            if is_path || has_macro || is_cuda || (has_glob && before != "fn") {
                uses.push((token, is_path || (has_glob && is_called)));
            }
        }
        // The course's own imports in another rung's file say nothing of what the student wrote.
        let provided = |name| self.provided.iter().filter(|it| it.text == name).count();
        let count = |name| tokens.iter().filter(|it| it.text == name).count();
        uses.retain(|(token, _)| count(token.text) > provided(token.text));
        uses
    }
}
