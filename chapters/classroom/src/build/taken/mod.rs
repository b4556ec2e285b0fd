//! What is taken from a submission: the assigned files, and the modules that the student added.
//! The fix of a bug hunt may be anywhere, so there every edited file of the library is taken.

mod modules;

use std::collections::{BTreeMap, BTreeSet};

use minitorch_coursework::course::{Course, Exercise, essence};
use minitorch_coursework::submission::Files;
use minitorch_coursework::workspace;
use toml_edit::{DocumentMut, Item};

use super::items::without_unit_tests;
use super::screen::{self, rungs};

const SOURCE_FOLDERS: [&str; 4] = [
    "kernels/src/",
    "minitorch/src/",
    "minitorch/python/src/",
    "minitorch/python/minitorch/",
];
const SOURCE_KINDS: [&str; 4] = [".rs", ".cu", ".cuh", ".py"];

/// The most that the taken files may hold together.
const MAX_KIB: usize = 1024;

#[derive(Default)]
pub struct Taken {
    /// The assigned files and the added modules, by path.
    pub code: BTreeMap<String, String>,
    /// For a file of the course's, the lines by which the student's version declares added modules.
    pub declarations: BTreeMap<String, String>,
    /// The library's other files that differ from the course's outside their exercises.
    pub edited: BTreeMap<String, String>,
    /// The other files that hold exercises, and are not edited outside them.
    pub others: BTreeMap<String, String>,
    /// Why a person must read the code before it is run.
    pub objections: Vec<String>,
    /// By exercise, how it has another rung do its work.
    pub borrowings: BTreeMap<String, String>,
    /// What was left out.
    pub notes: Vec<String>,
}

impl Taken {
    pub fn from(course: &Course, assigned: &[&Exercise], files: &Files) -> Self {
        let Some(updated) = workspace::updated(course, files) else {
            return Self::from_this_edition(course, assigned, files);
        };
        let mut taken = Self::from_this_edition(course, assigned, &updated.files);
        let note = "It is from another edition of the course, and was graded as `minitorch update` \
                    would leave it.";
        taken.notes.insert(0, note.to_owned());
        // Such an answer may have been right when it was written, so a failure proves nothing.
        for (id, reasons) in updated.changed {
            if assigned.iter().any(|exercise| exercise.id == id) {
                taken.objections.push(format!(
                    "{id} was answered in an earlier edition, so grade it with `--course` and that \
                     edition's folder. {}",
                    reasons.trim_end_matches('.')
                ));
            }
        }
        taken
    }

    fn from_this_edition(course: &Course, assigned: &[&Exercise], files: &Files) -> Self {
        let assigned_files: BTreeSet<_> = assigned.iter().map(|it| it.file.as_str()).collect();
        let (mut taken, mut added, mut tests) = (Self::default(), BTreeMap::new(), Vec::new());
        for (path, bytes) in files {
            let is_library = Self::is_library_source(path);
            if !SOURCE_KINDS.iter().any(|kind| path.ends_with(kind)) {
                continue;
            }
            let mut text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
            let is_unchanged = course.sources.get(path) == Some(bytes);
            if is_library && path.ends_with(".rs") && !is_unchanged {
                text = without_unit_tests(&text);
            }
            let may_hold_a_fix = is_library && course.is_for_hunting() && !is_unchanged;
            if assigned_files.contains(path.as_str())
                || (may_hold_a_fix && is_edited_anywhere(course, path, &text))
            {
                taken.code.insert(path.clone(), text);
            } else if course.sources.get(path).is_none() {
                added.insert(path.clone(), text);
            } else if !is_unchanged && is_edited(course, path, &text) {
                if is_library {
                    taken.edited.insert(path.clone(), text);
                } else if path.starts_with("exercises/") {
                    tests.push(path.as_str());
                }
            } else if course
                .exercises()
                .any(|(_, exercise)| exercise.file == *path)
            {
                taken.others.insert(path.clone(), text);
            }
        }
        modules::take(course, &mut taken, &mut added);

        let missing = assigned_files
            .into_iter()
            .filter(|path| !files.contains_key(*path));
        added.retain(|path, _| SOURCE_FOLDERS.iter().any(|folder| path.starts_with(folder)));
        let crates = added_crates(course, files);
        let lists: [(&str, Vec<&str>); 5] = [
            ("Missing, so the starter was used", missing.collect()),
            (
                "The course's own tests were used, not the changes to",
                tests,
            ),
            (
                "Not assigned, so the course's own version was used, with any new `mod` line",
                taken.edited.keys().map(String::as_str).collect(),
            ),
            (
                "Not used by any assigned file",
                added.keys().map(String::as_str).collect(),
            ),
            (
                "An assignment may use only the course's crates, so these were left out",
                crates.iter().map(String::as_str).collect(),
            ),
        ];
        let lists = lists.iter().filter(|(_, names)| !names.is_empty());
        taken.notes = lists
            .map(|(what, names)| format!("{what}: {}.", names.join(", ")))
            .collect();
        taken.screen(course, assigned);
        taken
    }

    /// Whether the file at `path` is code of the library.
    pub fn is_library_source(path: &str) -> bool {
        SOURCE_FOLDERS.iter().any(|folder| path.starts_with(folder))
            && SOURCE_KINDS.iter().any(|kind| path.ends_with(kind))
    }

    /// Whether the student added the file at `path`.
    pub fn is_module(&self, course: &Course, path: &str) -> bool {
        self.code.contains_key(path) && course.sources.get(path).is_none()
    }

    fn screen(&mut self, course: &Course, assigned: &[&Exercise]) {
        if self.code.values().map(String::len).sum::<usize>() > MAX_KIB << 10 {
            self.objections
                .push(format!("the assigned code is larger than {MAX_KIB} KiB"));
            return;
        }
        let files = self.code.iter().chain(&self.declarations);
        self.objections = screen::objections(course, files.map(|(a, b)| (a.as_str(), b.as_str())));
        for exercise in assigned {
            match rungs::borrowing(course, exercise, &self.code) {
                Some(found) if found.is_certain => {
                    self.borrowings.insert(exercise.id.clone(), found.sentence);
                }
                Some(found) => self.objections.push(found.sentence),
                None => {}
            }
        }
    }
}

/// Answers to other exercises are no edits, and neither are comments and spacing.
fn is_edited(course: &Course, path: &str, text: &str) -> bool {
    let mut text = text.to_owned();
    for (_, exercise) in course.exercises().filter(|(_, it)| it.file == path) {
        if let Ok(region) = exercise.region(&text) {
            text = region.replace(&exercise.solution);
        }
    }
    course.sources.text(path).is_ok_and(|own| {
        [own, &without_unit_tests(own)]
            .iter()
            .all(|own| essence(own) != essence(&text))
    })
}

/// Whether a file of the course's is edited, inside its exercises or outside them.
fn is_edited_anywhere(course: &Course, path: &str, text: &str) -> bool {
    let is_own_answer = |exercise: &Exercise| {
        let code = exercise.region(text).map(|it| essence(&it.code()));
        code.is_ok_and(|it| it != essence(&exercise.solution) && it != essence(&exercise.starter))
    };
    let mut exercises = course.exercises().filter(|(_, it)| it.file == path);
    is_edited(course, path, text) || exercises.any(|(_, it)| is_own_answer(it))
}

fn added_crates(course: &Course, files: &Files) -> BTreeSet<String> {
    let crates = |manifest: &[u8]| -> Option<BTreeSet<String>> {
        let manifest: DocumentMut = str::from_utf8(manifest).ok()?.parse().ok()?;
        let tables = ["dependencies", "dev-dependencies"].map(|name| manifest.get(name));
        let tables = tables.into_iter().flatten().filter_map(Item::as_table_like);
        Some(
            tables
                .flat_map(|table| table.iter().map(|(name, _)| name.to_owned()))
                .collect(),
        )
    };
    let manifests = files
        .iter()
        .filter(|(path, _)| path.ends_with("/Cargo.toml"));
    let added = manifests
        .filter_map(|(path, theirs)| Some(&crates(theirs)? - &crates(course.sources.get(path)?)?));
    added.flatten().collect()
}
