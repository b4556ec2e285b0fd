//! Finding the modules that a student added for their assigned code.

use std::collections::{BTreeMap, BTreeSet};

use minitorch_coursework::course::Course;

use super::Taken;
use crate::tokens::{Language, Token, defined_names, tokens};

/// Moves from `added` into `taken` each file that the code taken so far declares or uses.
pub fn take(course: &Course, taken: &mut Taken, added: &mut BTreeMap<String, String>) {
    loop {
        let mut paths = added.keys().filter(|path| is_plain(path));
        let Some(path) = paths.find(|path| claim(course, taken, path, &added[*path])) else {
            return;
        };
        taken.code.extend(added.remove_entry(&path.clone()));
    }
}

/// Whether the new file at `path` belongs with the taken code. If its `mod` line is in a file that
/// is not taken, that line is noted.
fn claim(course: &Course, taken: &mut Taken, path: &str, text: &str) -> bool {
    let (stem, _) = path.rsplit_once('.').unwrap_or_default();
    let (folder, name) = stem
        .trim_end_matches("/mod")
        .rsplit_once('/')
        .unwrap_or_default();
    let language = Language::of(path);
    let code = taken
        .code
        .iter()
        .filter(|(path, _)| Language::of(path) == language);
    let code: Vec<_> = code
        .map(|(path, text)| (path, tokens(text, language)))
        .collect();
    let words: BTreeSet<_> = code
        .iter()
        .flat_map(|it| &it.1)
        .map(|token| token.text)
        .collect();
    match language {
        Language::Python => return path.starts_with("minitorch/python/") && words.contains(name),
        // A kernel gets its headers from a list in a Rust file, which is the course's.
        Language::Cuda => return false,
        Language::Rust => {}
    }
    let declares = |parent: &str, tokens: &[Token]| {
        let (home, _) = parent.rsplit_once('/').unwrap_or_default();
        folder.starts_with(home) && declaration(tokens, name).is_some()
    };
    if code.iter().any(|(parent, tokens)| declares(parent, tokens)) {
        return true;
    }

    let offered = defined_names(&tokens(text, language));
    if !words.contains(name) && words.is_disjoint(&offered) {
        return false;
    }
    for parent in ["/mod.rs", "/lib.rs", ".rs"].map(|end| format!("{folder}{end}")) {
        let Some(theirs) = taken.edited.get(&parent) else {
            continue;
        };
        let provided = tokens(course.sources.text(&parent).unwrap_or_default(), language);
        if let Some(lines) = declaration(&tokens(theirs, language), name)
            && declaration(&provided, name).is_none()
        {
            *taken.declarations.entry(parent).or_default() += &lines;
            return true;
        }
    }
    false
}

/// The `mod` line of the module `name` and an import of what it has, written anew on one line.
fn declaration(tokens: &[Token], name: &str) -> Option<String> {
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    let at = words.windows(3).position(|it| it == ["mod", name, ";"])?;
    let has_macros = words[at.saturating_sub(6)..at].contains(&"macro_use");
    let attribute = if has_macros { "#[macro_use] " } else { "" };
    let mut lines = format!("{attribute}pub(crate) mod {name}; ");
    // One broken item of the module must not break an import of the others.
    let mut statements = words.split(|word| *word == ";");
    if statements.any(|statement| statement.contains(&"use") && statement.contains(&name)) {
        lines += &format!("pub(crate) use {name}::*; ");
    }
    Some(lines)
}

/// Only plain names are taken, which can neither leave the folder nor clash with another entry.
fn is_plain(path: &str) -> bool {
    let is_plain = |name: &str| {
        (1..=100).contains(&name.len()) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    path.len() < 400
        && path
            .rsplit_once('.')
            .is_some_and(|(stem, _)| stem.split('/').all(is_plain))
}
