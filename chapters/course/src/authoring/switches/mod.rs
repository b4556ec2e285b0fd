//! One workspace that can play any learner's: an environment variable chooses, at run time, each
//! exercise's answer and which chapters are unlocked.
//!
//! | What varies | How |
//! |---|---|
//! | Statements in Rust | A `match` among all the answers |
//! | CUDA | The answer is spliced in wherever the library reads a kernel's text |
//! | The stage | Features only add names, except in the library, where a guarded statement gets an `if` |
//! | Python, and whole items in Rust | The file is written again, and cargo builds what it must |

mod features;
mod rewrite;
#[allow(dead_code, reason = "the switched workspace calls its functions")]
mod runtime;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use features::Guarded;
use toml_edit::{Array, value};

use super::scratch::edit_manifest;
use super::wrong::Wrong;
use crate::course::{Chapter, Course, Depth, Exercise, Tree};
use crate::workspace::handout;

const LIBRARY: &str = "minitorch/src/";
const CUDA_LAUNCHERS: &str = "kernels/src/cuda/";
const MANIFEST: &str = "[package]\nname = \"switches\"\nedition = \"2024\"\n";

/// The positions of an exercise's switch. Its wrong answers follow.
const REFERENCE: u8 = 0;
const STARTER: u8 = 1;
/// A position travels as one ASCII character, from `0` on.
const MOST_POSITIONS: usize = 128 - b'0' as usize;

/// The position of every switch: one for each exercise, then one for each chapter (0 is unlocked).
#[derive(Clone)]
pub struct Setting(Vec<u8>);

/// The positions of some switches, each with its number.
pub type Positions = Vec<(usize, u8)>;

struct Switch<'a> {
    exercise: &'a Exercise,
    answers: Vec<&'a str>,
    /// Whether it moves by writing its file again.
    on_disk: bool,
}

pub struct Switches<'a> {
    course: &'a Course,
    switches: Vec<Switch<'a>>,
    /// The workspace, with the switches in.
    pub tree: Tree,
    /// Whether it reaches a Python chapter. Every build then selects the bindings, to share more.
    pub has_bindings: bool,
}

impl<'a> Switches<'a> {
    /// A workspace that can play any stage up to `last`.
    pub fn new(course: &'a Course, last: &Chapter, wrong: &'a [Wrong]) -> Result<Self> {
        let mut tree = handout::starter(course)?;
        handout::open(&mut tree, last)?;
        let first_chapter_switch = course.exercises().count();
        let switch_of = |feature: &str| {
            Some(first_chapter_switch + course.chapters.iter().position(|it| it.id == feature)?)
        };
        for (path, text) in tree.clone().texts() {
            let switched = if !path.ends_with(".rs") {
                continue;
            } else if path.starts_with(LIBRARY) {
                rewrite::registrations(text, switch_of)
            } else if path.starts_with(CUDA_LAUNCHERS) {
                rewrite::kernel_reads(text)
            } else {
                continue;
            };
            tree.insert(path, switched.with_context(|| not_rust(path))?);
        }

        // A mutant may not be valid Rust, so places are found in the files that have no answers.
        let starter = tree.clone();
        let mut switches = Vec::new();
        for (number, (_, exercise)) in course.exercises().enumerate() {
            let mut answers = vec![exercise.solution.as_str(), &exercise.starter];
            let own = wrong.iter().filter(|it| it.exercise.id == exercise.id);
            answers.extend(own.filter_map(|it| it.code.as_deref()));
            ensure!(
                answers.len() <= MOST_POSITIONS,
                "{} has more than {MOST_POSITIONS} answers to try. Split the exercise.",
                exercise.id
            );
            let on_disk = !install(&mut tree, &starter, exercise, number, &answers)?;
            switches.push(Switch {
                exercise,
                answers,
                on_disk,
            });
        }
        add_runtime(&mut tree)?;
        let has_bindings = course.before(last).iter().chain([last]).any(|it| it.python);
        Ok(Self {
            course,
            switches,
            tree,
            has_bindings,
        })
    }

    /// A learner at `depth` who has opened `chapter`, and has `done` some of its exercises.
    pub fn stage(&self, chapter: &Chapter, done: &[&Exercise], depth: Depth) -> Setting {
        let mut positions = Vec::new();
        for (own, exercise) in self.course.exercises() {
            let is_solved = own.number < chapter.number
                || done.iter().any(|it| it.id == exercise.id)
                || exercise.is_provided_at(depth);
            positions.push(if is_solved { REFERENCE } else { STARTER });
        }
        for other in &self.course.chapters {
            positions.push(u8::from(other.number > chapter.number));
        }
        Setting(positions)
    }

    /// A learner who has solved all of `chapter`.
    pub fn solved(&self, chapter: &Chapter) -> Setting {
        self.stage(chapter, &Vec::from_iter(&chapter.exercises), Depth::Build)
    }

    /// `setting` with `answer`, or else the starter, in `exercise`.
    pub fn with(&self, setting: &Setting, exercise: &Exercise, answer: Option<&str>) -> Setting {
        let mut setting = setting.clone();
        let number = self
            .switches
            .iter()
            .position(|it| it.exercise.id == exercise.id);
        let number = number.expect("every exercise has a switch");
        let position = self.switches[number]
            .answers
            .iter()
            .position(|&it| Some(it) == answer);
        setting.0[number] = position.map_or(STARTER, |position| position as u8);
        setting
    }

    /// The positions in `setting` that must be written to disk.
    pub fn on_disk(&self, setting: &Setting) -> Positions {
        let numbers = (0..self.switches.len()).filter(|&number| self.switches[number].on_disk);
        numbers.map(|number| (number, setting.0[number])).collect()
    }

    /// Writes the workspace under `root`, with the answers that `on_disk` chooses.
    pub fn write(&self, on_disk: &Positions, root: &Path) -> Result<()> {
        let mut tree = self.tree.clone();
        for &(number, position) in on_disk {
            let Switch {
                exercise, answers, ..
            } = &self.switches[number];
            handout::put(&mut tree, exercise, answers[usize::from(position)])?;
        }
        tree.mirror(root)
    }

    /// All of `setting` that can have mattered to a test of `chapter` that left `log`.
    pub fn consulted(&self, setting: &Setting, chapter: &Chapter, log: &[u8]) -> Positions {
        let logged = log
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| usize::from(u16::from_le_bytes(bytes)));
        let is_python = |file: &str| file.ends_with(".py") || file.starts_with("minitorch/python/");
        let mut positions = self.on_disk(setting);
        positions.retain(|&(at, _)| chapter.python || !is_python(&self.switches[at].exercise.file));
        positions.extend(logged.map(|number| (number, setting.0[number])));
        positions
    }
}

impl Setting {
    pub fn has(&self, positions: &Positions) -> bool {
        positions
            .iter()
            .all(|&(number, position)| self.0[number] == position)
    }

    /// The environment of a test that is to run like this, and to note in `log` what it consults.
    pub fn environment(&self, log: &Path) -> Vec<(String, OsString)> {
        let positions: String = self
            .0
            .iter()
            .map(|position| char::from(b'0' + position))
            .collect();
        let variables = [
            (runtime::POSITIONS, positions.into()),
            (runtime::LOG, log.into()),
        ];
        variables
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value))
            .into()
    }
}

/// Places where a feature changes what code does, and which no switch would reach.
pub fn unswitchable_features(course: &Course, handed_out: &Tree) -> Vec<String> {
    let mut problems = Vec::new();
    for (path, text) in handed_out.texts().filter(|(path, _)| path.ends_with(".rs")) {
        let mut lines = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            if line.contains("cfg(not(feature") || line.contains("cfg!(feature") {
                lines.push(number);
            }
        }
        // A file that does not parse is reported by the build.
        let has_guards = text.contains("#[cfg(feature");
        let guards = has_guards.then(|| features::guards(text).ok()).flatten();
        for guard in guards.unwrap_or_default() {
            match guard.guarded {
                // Any other feature is off in every learner's build.
                _ if course.chapters.iter().all(|it| it.id != guard.feature) => {}
                Guarded::Item => {}
                Guarded::Statement(_) if path.starts_with(LIBRARY) => {}
                _ => lines.push(guard.line),
            }
        }
        for line in lines {
            problems.push(format!(
                "{path}:{line}: a feature may only add an item, or in {LIBRARY} a statement \
                 other than `let`"
            ));
        }
    }
    problems
}

/// Puts a run-time switch in place of the region of `exercise`. Returns whether that can be done.
fn install(
    tree: &mut Tree,
    starter: &Tree,
    exercise: &Exercise,
    number: usize,
    answers: &[&str],
) -> Result<bool> {
    let file = &exercise.file;
    if file.ends_with(".cu") || file.ends_with(".cuh") {
        for (position, answer) in answers.iter().enumerate() {
            tree.insert(
                &format!("switches/{number}/{position}"),
                answer.trim_end().to_owned() + "\n",
            );
        }
        handout::put(tree, exercise, &format!("SWITCH({number})"))?;
        return Ok(true);
    }
    if !file.ends_with(".rs") {
        return Ok(false);
    }
    let plain = starter.text(file)?;
    let rest = rewrite::rest_of_block(plain, &exercise.region(plain)?);
    let Some(rest) = rest.with_context(|| not_rust(file))? else {
        return Ok(false);
    };
    let text = tree.text(file)?;
    let switched = rewrite::region(text, &exercise.region(text)?, rest, number, answers);
    tree.insert(file, switched);
    Ok(true)
}

fn not_rust(file: &str) -> String {
    format!("{file} is not valid Rust, with the starters of its exercises in it")
}

/// Adds the crate `switches`, and has the packages that call it depend on it.
fn add_runtime(tree: &mut Tree) -> Result<()> {
    let callers = tree
        .texts()
        .filter(|(_, text)| text.contains("::switches::"));
    let package_of = |path: &str| {
        let mut folders = path
            .rmatch_indices('/')
            .map(|(end, _)| path[..end].to_owned());
        folders.find(|folder| tree.get(&format!("{folder}/Cargo.toml")).is_some())
    };
    // The tests may include a file of any package as a module of their own.
    let mut packages = BTreeSet::from(["exercises".to_owned()]);
    packages.extend(callers.filter_map(|(path, _)| package_of(path)));
    for package in packages {
        let path = "../".repeat(package.split('/').count()) + "switches";
        edit_manifest(tree, &format!("{package}/Cargo.toml"), |manifest| {
            manifest["dependencies"]["switches"]["path"] = value(path);
        })?;
    }
    edit_manifest(tree, "Cargo.toml", |manifest| {
        // As no member, it is optimised like any other dependency.
        manifest["workspace"]["exclude"] = value(Array::from_iter(["switches"]));
        manifest["profile"]["dev"]["debug"] = value(false);
    })?;
    tree.insert("switches/Cargo.toml", MANIFEST);
    tree.insert("switches/src/lib.rs", include_str!("runtime.rs"));
    Ok(())
}
