//! A chapter and its exercises, as `chapters/NN-feature/chapter.toml` describes them.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Depth, Region, Role, Tree};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chapter {
    format: u32,
    #[serde(skip)]
    pub number: u32,
    /// The chapter's cargo feature, which is also its name.
    #[serde(skip)]
    pub id: String,
    pub title: String,
    /// Whether its tests import the Python package, whose extension module is then built too.
    #[serde(default)]
    pub python: bool,
    /// What to remember, a sentence each. It is shown when the chapter passes.
    #[serde(default)]
    pub recap: Vec<String>,
    pub milestone: Option<Milestone>,
    /// In the order in which they are solved.
    #[serde(rename = "exercise")]
    pub exercises: Vec<Exercise>,
}

/// Something to run once the chapter is passed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Milestone {
    pub title: String,
    pub command: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    /// `<feature>/<name>`.
    pub id: String,
    pub title: String,
    pub file: String,
    pub kind: Kind,
    /// The least depth at which the learner writes it.
    #[serde(default)]
    pub depth: Depth,
    /// An optional exercise never blocks the next chapter. In a class, only those that count are not.
    #[serde(default)]
    pub optional: bool,
    /// Whether finding its place is part of the work.
    #[serde(default)]
    pub seek: bool,
    /// Expressions that keep the stub free of warnings about unused names.
    #[serde(default)]
    pub uses: Vec<String>,
    pub hints: Vec<String>,
    /// The exercises that its solution would pass for, as a higher rung does for a lower one.
    #[serde(default)]
    pub gives_away: Vec<String>,
    /// The functions and modules that would do its work for it, and that graded code may not use.
    #[serde(default)]
    pub barred: Vec<String>,
    /// Why an answer to an earlier edition no longer fits, oldest reason first. The list only grows.
    #[serde(default)]
    pub changes: Vec<String>,
    #[serde(skip)]
    pub role: Role,
    /// The region's code as it is handed out.
    #[serde(skip)]
    pub starter: String,
    /// The region's code in the finished course, if it [has a reference](Self::has_reference).
    #[serde(skip)]
    pub solution: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Handed out as a stub.
    Write,
    /// Handed out as working but flawed code.
    Fix,
    /// A whole file of the learner's own design, handed out as a stub of its entry point.
    Project,
    /// A regression test for a bug that may be anywhere in the library, and the fix.
    Hunt,
}

impl Chapter {
    /// Reads the manifest of the chapter whose folder is called `folder`.
    pub fn parse(folder: &str, manifest: &str) -> Result<Self> {
        let (number, id) = (folder.split_once('-'))
            .and_then(|(number, id)| Some((number.parse().ok()?, id.to_owned())))
            .context("a chapter's folder is named like `03-strides`")?;
        let chapter: Self = toml_edit::de::from_str(manifest)?;
        ensure!(
            chapter.format == FORMAT,
            "this runner reads `format = {FORMAT}` only. Build the runner from the same checkout."
        );
        ensure!(
            !chapter.exercises.is_empty(),
            "a chapter needs at least one [[exercise]]"
        );
        Ok(Self {
            number,
            id,
            ..chapter
        })
    }

    /// `03-strides`.
    pub fn folder(&self) -> String {
        format!("{:02}-{}", self.number, self.id)
    }

    /// `ch03_strides`.
    pub fn test_target(&self) -> String {
        format!("ch{}", self.folder().replace('-', "_"))
    }

    /// The file of `tree` in which its test target begins.
    pub fn test_root(&self, tree: &Tree) -> String {
        let stem = format!("exercises/tests/{}", self.test_target());
        let single = format!("{stem}.rs");
        if tree.get(&single).is_some() {
            single
        } else {
            format!("{stem}/main.rs")
        }
    }
}

impl fmt::Display for Chapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "chapter {} ({})", self.number, self.title)
    }
}

impl Exercise {
    /// The id without its chapter: `row-major`.
    pub fn name(&self) -> &str {
        self.id.split_once('/').map_or(&self.id, |(_, name)| name)
    }

    /// The module that holds its tests: `row_major`.
    pub fn test_module(&self) -> String {
        self.name().replace('-', "_")
    }

    /// Whether the test at this path is one of the exercise's: `row_major::empty` is.
    pub fn owns_test(&self, test: &str) -> bool {
        test.split_once("::")
            .is_some_and(|(module, _)| module.trim_start_matches("r#") == self.test_module())
    }

    /// Finds the exercise in `text`, which is someone's version of its file.
    pub fn region<'a>(&self, text: &'a str) -> Result<Region<'a>> {
        Region::find(text, &self.file, &self.id)
    }
}

/// Whether an exercise may have this name, which is also that of its tests' module.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && name
            .chars()
            .all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '-'))
}
