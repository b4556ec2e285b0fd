//! Recognising the chapters and exercises that the new course calls by other names.
//!
//! The course keeps no list of its old names. A chapter that is gone is matched with a new one by
//! the names of their exercises, and then by their files and their number.

use std::collections::{BTreeMap, BTreeSet};

use crate::course::{Chapter, Course, Marker};
use crate::workspace::State;
use crate::workspace::edit::marked;
use crate::workspace::edition::HandedOut;

/// New ids by old ones.
#[derive(Default)]
pub struct Renames {
    pub chapters: BTreeMap<String, String>,
    pub exercises: BTreeMap<String, String>,
}

/// An exercise of the old course.
struct Old<'a> {
    id: &'a str,
    chapter: &'a str,
    name: &'a str,
    file: &'a str,
}

impl Renames {
    pub fn find(old: &HandedOut, course: &Course) -> Self {
        let mut exercises = Vec::new();
        for (file, text) in &old.files {
            for id in marked(text) {
                let Some((chapter, name)) = id.split_once('/') else {
                    continue;
                };
                exercises.push(Old {
                    id,
                    chapter,
                    name,
                    file,
                });
            }
        }
        let mut renames = Self {
            chapters: chapters(&exercises, old, course),
            ..Self::default()
        };

        for gone in exercises
            .iter()
            .filter(|it| course.exercise(it.id).is_none())
        {
            let successor = course.exercises().find(|(chapter, new)| {
                let is_taken = exercises.iter().any(|it| it.id == new.id)
                    || renames.exercises.values().any(|id| *id == new.id);
                // An exercise that keeps its name and its file may also go to another chapter.
                let is_in_place =
                    chapter.id == renames.chapter(gone.chapter) || new.file == gone.file;
                new.name() == gone.name && is_in_place && !is_taken
            });
            if let Some((_, new)) = successor {
                renames.exercises.insert(gone.id.to_owned(), new.id.clone());
            }
        }
        renames
    }

    /// What the chapter `id` is called now.
    pub fn chapter<'a>(&'a self, id: &'a str) -> &'a str {
        self.chapters.get(id).map_or(id, String::as_str)
    }

    /// What the exercise `id` was called before.
    pub fn former<'a>(&'a self, id: &'a str) -> &'a str {
        self.exercises
            .iter()
            .find(|(_, new)| *new == id)
            .map_or(id, |(old, _)| old)
    }

    /// `text` with the new names in its markers, its stubs and its `cfg` attributes.
    pub fn in_text(&self, text: &str) -> String {
        let mut renamed = String::new();
        for line in text.split_inclusive('\n') {
            match Marker::parse(line) {
                Some(Marker::Start(id)) if self.exercises.contains_key(id) => {
                    renamed += &line.replace(id, &self.exercises[id]);
                }
                _ => renamed += line,
            }
        }
        for (old, new) in &self.exercises {
            renamed = renamed.replace(&format!("\"{old}\""), &format!("\"{new}\""));
            renamed = renamed.replace(&format!("\"exercise {old} "), &format!("\"exercise {new} "));
        }
        for (old, new) in &self.chapters {
            renamed = renamed.replace(
                &format!("feature = \"{old}\""),
                &format!("feature = \"{new}\""),
            );
        }
        renamed
    }

    /// `state` with the new names.
    pub fn in_state(&self, state: &State) -> State {
        let mut state = state.clone();
        for (old, new) in &self.chapters {
            if let Some(standing) = state.chapters.remove(old) {
                state.chapters.insert(new.clone(), standing);
            }
            if let Some(depth) = state.depths.remove(old) {
                state.depths.insert(new.clone(), depth);
            }
        }
        for (old, new) in &self.exercises {
            if let Some(shown) = state.hints.remove(old) {
                state.hints.insert(new.clone(), shown);
            }
        }
        state
    }
}

/// The number that the chapter `id` had, which is in the name of its tests.
pub fn old_number(old: &HandedOut, id: &str) -> Option<u32> {
    old.files.keys().find_map(|file| {
        let target = file
            .strip_prefix("exercises/tests/ch")?
            .split(['/', '.'])
            .next()?;
        let (number, name) = target.split_once('_')?;
        number.parse().ok().filter(|_| name.replace('_', "-") == id)
    })
}

fn chapters(exercises: &[Old], old: &HandedOut, course: &Course) -> BTreeMap<String, String> {
    let known: BTreeSet<_> = exercises.iter().map(|it| it.chapter).collect();
    let is_new = |chapter: &&Chapter| !known.contains(chapter.id.as_str());
    let mut pairs = Vec::new();
    for &gone in known
        .iter()
        .filter(|&id| course.chapters.iter().all(|it| it.id != *id))
    {
        for new in course.chapters.iter().filter(is_new) {
            let own = exercises.iter().filter(|it| it.chapter == gone);
            let names = own
                .clone()
                .filter(|old| new.exercises.iter().any(|it| it.name() == old.name));
            let files = own.filter(|old| new.exercises.iter().any(|it| it.file == old.file));
            let has_its_number = old_number(old, gone) == Some(new.number);
            let likeness = (names.count(), files.count(), has_its_number);
            if matches!(likeness, (1.., _, _) | (_, 1.., true)) {
                pairs.push((likeness, gone, &new.id));
            }
        }
    }

    pairs.sort();
    let mut chapters = BTreeMap::new();
    for (_, gone, new) in pairs.into_iter().rev() {
        if !chapters.contains_key(gone) && !chapters.values().any(|it| it == new) {
            chapters.insert(gone.to_owned(), new.clone());
        }
    }
    chapters
}
