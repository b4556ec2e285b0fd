//! One way of putting a student's code and the course's together.

use std::collections::{BTreeMap, BTreeSet};

use minitorch_coursework::course::{Exercise, Kind, Tree, essence};

use super::items;
use super::layout::Layout;
use super::taken::Taken;
use crate::tokens::{Language, tokens};

/// What stands in an exercise in place of the student's code.
#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    Starter,
    Reference,
}

/// What is used of a file, around its assigned exercises.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Surround {
    /// The student's, but for the exercises that are not assigned.
    #[default]
    Theirs,
    /// The student's, with their own answers to those exercises.
    AllTheirs,
    /// The course's. For a module that the student added, that is an empty file.
    Courses,
}

#[derive(Clone)]
pub struct Mix<'a> {
    pub layout: &'a Layout<'a>,
    pub taken: &'a Taken,
    /// By exercise.
    pub stand_ins: BTreeMap<&'a str, StandIn>,
    /// By path.
    pub surrounds: BTreeMap<&'a str, Surround>,
    /// By path, the keys of the items that are the course's, or are removed if it has none.
    pub restored: BTreeMap<&'a str, BTreeSet<String>>,
    /// The student's versions of files that are not assigned, by path. No mark comes of these.
    pub edits: BTreeMap<String, String>,
}

impl<'a> Mix<'a> {
    /// All that was taken, but for the rungs that borrow another's work.
    pub fn new(layout: &'a Layout<'a>, taken: &'a Taken) -> Self {
        let mut mix = Self {
            layout,
            taken,
            stand_ins: BTreeMap::new(),
            surrounds: BTreeMap::new(),
            restored: BTreeMap::new(),
            edits: BTreeMap::new(),
        };
        if layout.course.is_for_hunting() {
            let paths = taken.code.keys();
            mix.surrounds = paths.map(|it| (it.as_str(), Surround::AllTheirs)).collect();
        }
        for (_, exercise) in &layout.assigned {
            if taken.borrowings.contains_key(&exercise.id) {
                mix.stand_ins.insert(&exercise.id, StandIn::Starter);
                mix.surrounds.insert(&exercise.file, Surround::Courses);
            }
        }
        mix
    }

    pub fn surround(&self, path: &str) -> Surround {
        self.surrounds.get(path).copied().unwrap_or_default()
    }

    /// The key of the Rust function that `exercise` is part of.
    pub fn home(&self, exercise: &Exercise) -> Option<String> {
        let starter = self.layout.starter.text(&exercise.file).ok()?;
        let marker = exercise.region(starter).ok()?.line - 1;
        items::key_at(starter, marker).filter(|_| exercise.file.ends_with(".rs"))
    }

    /// The keys of all the items of a file that are not the student's. The course's code for an
    /// exercise comes with its function, whose parameters the student may have renamed.
    pub fn restored_in(&self, path: &str) -> BTreeSet<String> {
        let mut keys = self.restored.get(path).cloned().unwrap_or_default();
        let theirs = items::items(self.taken.code.get(path).map_or("", String::as_str));
        let all = self.layout.course.exercises().map(|(_, exercise)| exercise);
        let replaced =
            all.filter(|it| it.file == path && self.stand_ins.contains_key(it.id.as_str()));
        let homes = replaced.filter_map(|exercise| self.home(exercise));
        // A function that the student has moved to a module must not come back beside its import.
        keys.extend(
            homes.filter(|key| theirs.is_empty() || theirs.iter().any(|it| it.key == *key)),
        );
        keys
    }

    /// The assigned exercises that hold the student's code.
    pub fn own(&self) -> impl Iterator<Item = &'a Exercise> {
        let assigned = self.layout.assigned.iter().map(|&(_, exercise)| exercise);
        assigned.filter(|it| {
            self.taken.code.contains_key(&it.file) && !self.stand_ins.contains_key(it.id.as_str())
        })
    }

    /// Whether the student has written anything for `exercise`.
    pub fn is_attempted(&self, exercise: &Exercise) -> bool {
        let Some(text) = self.taken.code.get(&exercise.file) else {
            return false;
        };
        let is_changed = |code: &str, starter: &str| essence(code) != essence(starter);
        match (
            exercise.kind,
            exercise.region(text),
            self.layout.starter.text(&exercise.file),
        ) {
            (Kind::Write | Kind::Hunt, Ok(region), _) => {
                is_changed(&region.code(), &exercise.starter)
            }
            // A flaw may be mended outside its region.
            (Kind::Fix, _, Ok(starter)) => is_changed(text, starter),
            _ => true,
        }
    }

    /// Puts the course's code in `exercise`. The student's edits around it go too, since the mistake
    /// may be there, unless code that stays may need them.
    pub fn replace(&mut self, exercise: &'a Exercise, stand_in: StandIn) {
        self.stand_ins.insert(&exercise.id, stand_in);
        if self.own().all(|it| it.file != exercise.file) && !self.lends_helpers(&exercise.file) {
            self.surrounds.insert(&exercise.file, Surround::Courses);
        }
    }

    pub fn tree(&self) -> Tree {
        let (mut tree, taken) = (self.layout.starter.clone(), self.taken);
        for (path, lines) in &taken.declarations {
            if let Ok(text) = tree.text(path)
                && self.declares_modules()
            {
                tree.insert(path, with_declarations(text, lines));
            }
        }
        for (path, text) in &self.edits {
            tree.insert(path, self.fill(path, text.clone(), None));
        }
        for (path, theirs) in &taken.code {
            let starter = self.layout.starter.text(path).unwrap_or_default();
            let courses = self.fill(path, starter.to_owned(), Some(theirs));
            let text = match self.surround(path) {
                Surround::Courses => courses,
                _ => {
                    let theirs = self.fill(path, theirs.clone(), None);
                    items::restore(&theirs, &courses, &self.restored_in(path))
                }
            };
            tree.insert(path, text);
        }
        for (id, _) in self
            .stand_ins
            .iter()
            .filter(|(_, it)| **it == StandIn::Reference)
        {
            if let Some((_, Exercise { file, .. })) = self.layout.course.exercise(id)
                && !taken.code.contains_key(file)
                && let Ok(text) = tree.text(file)
            {
                tree.insert(file, self.fill(file, text.to_owned(), None));
            }
        }
        tree
    }

    /// Gives each exercise in `text` its code. If `text` is the course's, `theirs` is the student's.
    fn fill(&self, path: &str, mut text: String, theirs: Option<&String>) -> String {
        let starter = self.layout.starter.text(path).unwrap_or_default();
        let code_in = |exercise: &Exercise, text: &str| Some(exercise.region(text).ok()?.code());
        for (_, exercise) in self
            .layout
            .course
            .exercises()
            .filter(|(_, it)| it.file == path)
        {
            let code = match self.stand_ins.get(exercise.id.as_str()) {
                Some(StandIn::Reference) => Some(exercise.solution.clone()),
                Some(StandIn::Starter) => Some(exercise.starter.clone()),
                None if self.layout.is_assigned(exercise) => {
                    theirs.and_then(|it| code_in(exercise, it))
                }
                None if self.surround(path) == Surround::AllTheirs => None,
                None => code_in(exercise, starter),
            };
            if let (Some(code), Ok(region)) = (code, exercise.region(&text)) {
                text = region.replace(&code);
            }
        }
        text
    }

    fn declares_modules(&self) -> bool {
        let mut modules = self
            .taken
            .code
            .keys()
            .filter(|it| self.taken.is_module(self.layout.course, it));
        modules.any(|path| self.surround(path) != Surround::Courses)
    }

    /// Whether another file has a word that the student added to this one, outside its exercises.
    fn lends_helpers(&self, path: &str) -> bool {
        let Some(mut text) = self.taken.code.get(path).cloned() else {
            return false;
        };
        for (_, exercise) in self
            .layout
            .course
            .exercises()
            .filter(|(_, it)| it.file == path)
        {
            text = exercise
                .region(&text)
                .map(|it| it.replace(""))
                .unwrap_or(text);
        }
        let new_words = |path: &str, text: &str| {
            let words = |text: &str| -> BTreeSet<String> {
                tokens(text, Language::of(path))
                    .iter()
                    .map(|it| it.text.to_owned())
                    .collect()
            };
            &words(text) - &words(self.layout.reference.text(path).unwrap_or_default())
        };
        let added = new_words(path, &text);
        let mut others = self.taken.code.iter().filter(|(other, _)| *other != path);
        !added.is_empty() && others.any(|(other, text)| !new_words(other, text).is_disjoint(&added))
    }
}

/// Puts `lines` on the first line after the file's own documentation, so that no line moves.
fn with_declarations(text: &str, lines: &str) -> String {
    let is_head =
        |line: &&str| line.starts_with("//!") || line.starts_with("#![") || line.trim().is_empty();
    let head: usize = text
        .split_inclusive('\n')
        .take_while(is_head)
        .map(str::len)
        .sum();
    [&text[..head], lines, &text[head..]].concat()
}
