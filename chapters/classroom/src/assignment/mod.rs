//! An assignment: what is set, and for how many points.

mod file;
mod parts;
pub mod template;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use minitorch_coursework::course::{Chapter, Course, Exercise};
use minitorch_coursework::submission::Files;
use minitorch_coursework::workspace::disk;
use walkdir::WalkDir;

use crate::class::Rubric;

pub struct Assignment {
    /// The TOML that it was read from.
    pub text: String,
    pub rubric: Rubric,
    /// By path within their folder.
    pub private_tests: Files,
    /// The course with the bugs of its hunts, if it sets any.
    edition: Option<Course>,
}

impl Assignment {
    pub fn read(course: &Course, path: &Path) -> Result<Self> {
        let text = disk::read(path)?.with_context(|| {
            format!(
                "there is no {}. Write one with `minitorch class new`.",
                path.display()
            )
        })?;
        Self::parse(course, text, path.parent().unwrap_or(path)).context(path.display().to_string())
    }

    /// `folder` is what the path of the private tests is relative to.
    pub fn parse(course: &Course, text: String, folder: &Path) -> Result<Self> {
        let file = file::parse(&text)?;
        let edition = parts::edition(course, &file)?;
        let course = edition.as_ref().unwrap_or(course);
        let rubric = Rubric {
            title: file.title.trim().to_owned(),
            parts: parts::of(course, &file)?,
            deadline: file.deadline()?,
            show: file
                .private_tests
                .as_ref()
                .map(|it| it.show)
                .unwrap_or_default(),
        };
        ensure!(
            !rubric.title.is_empty(),
            "`title` is empty. Give the name in your gradebook."
        );
        ensure!(
            rubric.points() > 0.0,
            "nothing has any points. Give some to a chapter under [chapters], like `{} = 100`.",
            course.chapters[0].id
        );
        let private_tests = file
            .private_tests
            .map(|it| read_tests(&folder.join(it.folder)));
        let private_tests = private_tests.transpose().context("private_tests.folder")?;
        Ok(Self {
            text,
            rubric,
            private_tests: private_tests.unwrap_or_default(),
            edition,
        })
    }

    /// The course that its students work on: `public`, unless that must have bugs for them to hunt.
    pub fn course<'a>(&'a self, public: &'a Course) -> &'a Course {
        self.edition.as_ref().unwrap_or(public)
    }

    /// The assigned exercises, in the course's order. There is at least one.
    pub fn exercises<'a>(&self, course: &'a Course) -> Vec<(&'a Chapter, &'a Exercise)> {
        self.rubric
            .exercises()
            .filter_map(|id| course.exercise(id))
            .collect()
    }
}

fn read_tests(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .into_iter();
    let entries = entries.filter_entry(|it| !it.file_name().to_string_lossy().starts_with('.'));
    for entry in entries {
        let entry = entry.with_context(|| {
            format!(
                "cannot read {}. Give its path from the assignment's folder",
                folder.display()
            )
        })?;
        if entry.file_type().is_file() {
            let path = entry
                .path()
                .strip_prefix(folder)?
                .to_string_lossy()
                .replace('\\', "/");
            let bytes = fs::read(entry.path()).with_context(|| format!("cannot read {path}"))?;
            files.insert(path, bytes);
        }
    }
    ensure!(
        files
            .keys()
            .any(|path| path.ends_with(".rs") && !path.contains('/')),
        "{} has no .rs file. Put files of `#[test]` functions directly in it.",
        folder.display()
    );
    Ok(files)
}
