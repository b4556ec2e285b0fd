//! The course: its finished sources, and the chapters and exercises marked in them.

mod chapter;
mod class;
mod depth;
pub mod hunt;
mod ladder;
mod listing;
mod region;
mod stub;
pub mod track;
mod tree;

use anyhow::{Context, Result, anyhow, ensure};
pub use chapter::{Chapter, Exercise, Kind, is_plain_name};
pub use class::{Class, Role};
pub use depth::Depth;
use hunt::Hunt;
pub use ladder::{Ladder, Rung};
pub(crate) use listing::paths;
pub use listing::{CLASS_EDITION, TOOLS};
pub use region::{Marker, Region, essence, without_spacing};
pub use tree::Tree;

pub struct Course {
    pub sources: Tree,
    /// In order, and never empty.
    pub chapters: Vec<Chapter>,
    /// The bug hunts that may be set. A class's edition has none, since they say where the bugs are.
    pub hunts: Vec<Hunt>,
    /// Present in the edition that a class is handed.
    pub class: Option<Class>,
}

impl Course {
    /// Finds the chapters and their exercises in `sources`.
    pub fn load(sources: Tree) -> Result<Self> {
        let mut chapters = Vec::new();
        for (path, _) in sources.files() {
            if let ["chapters", folder, "chapter.toml"] = path.split('/').collect::<Vec<_>>()[..] {
                chapters.push(load_chapter(&sources, folder, path).context(path.to_owned())?);
            }
        }
        ensure!(
            !chapters.is_empty(),
            "found no chapters/*/chapter.toml.\nPass `--course` the root of a checkout of the course."
        );
        chapters.sort_by_key(|chapter| chapter.number);
        let class = Class::read(&sources)?;
        if let Some(class) = &class {
            for exercise in chapters
                .iter_mut()
                .flat_map(|chapter| &mut chapter.exercises)
            {
                class.give_role(exercise);
            }
        }
        Ok(Self {
            hunts: hunt::load(&sources)?,
            sources,
            chapters,
            class,
        })
    }

    /// Finds a chapter by its number, its feature or its folder's name.
    pub fn chapter(&self, name: &str) -> Result<&Chapter> {
        let wanted = name.to_lowercase().replace('_', "-");
        let found = self.chapters.iter().find(|chapter| {
            wanted.parse() == Ok(chapter.number)
                || wanted == chapter.id
                || wanted.trim_start_matches("ch") == chapter.folder()
        });
        found.ok_or_else(|| {
            let known = self
                .chapters
                .iter()
                .map(|it| format!("\n  {:>2} {}", it.number, it.id));
            let known: String = known.collect();
            anyhow!(
                "there is no chapter `{name}`. Give the number or the name of one of these:{known}"
            )
        })
    }

    /// Finds the exercises that `name` stands for: one by its id, or all of a chapter's.
    pub fn select(&self, name: &str) -> Result<(&Chapter, &[Exercise])> {
        let Some((chapter, exercise)) = name.split_once('/') else {
            // An exercise's bare name will do if no other exercise has it.
            let mut named = self
                .exercises()
                .filter(|(_, exercise)| exercise.name() == name);
            return match (self.chapter(name), named.next(), named.next()) {
                (Err(_), Some((chapter, only)), None) => Ok((chapter, std::slice::from_ref(only))),
                (Ok(chapter), ..) => Ok((chapter, &chapter.exercises)),
                (Err(error), ..) => Err(anyhow!(
                    "{error}\nAn exercise is named like `{}`; `minitorch status` lists them.",
                    self.chapters[0].exercises[0].id
                )),
            };
        };
        let chapter = self.chapter(chapter)?;
        let found = chapter
            .exercises
            .iter()
            .find(|it| it.name() == exercise.replace('_', "-"));
        found
            .map(|found| (chapter, std::slice::from_ref(found)))
            .ok_or_else(|| {
                let known: String = chapter
                    .exercises
                    .iter()
                    .map(|it| format!("\n  {}", it.id))
                    .collect();
                anyhow!("there is no exercise `{name}`. Those of {chapter} are:{known}")
            })
    }

    /// Every exercise, in the order in which they are solved.
    pub fn exercises(&self) -> impl Iterator<Item = (&Chapter, &Exercise)> {
        self.chapters
            .iter()
            .flat_map(|chapter| chapter.exercises.iter().map(move |it| (chapter, it)))
    }

    pub fn exercise(&self, id: &str) -> Option<(&Chapter, &Exercise)> {
        self.exercises().find(|(_, exercise)| exercise.id == id)
    }

    /// The chapters that come before `chapter`.
    pub fn before(&self, chapter: &Chapter) -> &[Chapter] {
        &self.chapters[..self
            .chapters
            .partition_point(|it| it.number < chapter.number)]
    }

    /// The chapter that follows `chapter`, unless it is the last.
    pub fn after(&self, chapter: &Chapter) -> Option<&Chapter> {
        self.chapters.iter().find(|it| it.number > chapter.number)
    }

    pub fn last(&self) -> &Chapter {
        &self.chapters[self.chapters.len() - 1]
    }
}

fn load_chapter(sources: &Tree, folder: &str, manifest: &str) -> Result<Chapter> {
    let mut chapter = Chapter::parse(folder, sources.text(manifest)?)?;
    for exercise in &mut chapter.exercises {
        let region = exercise.region(sources.text(&exercise.file)?)?;
        exercise.solution = region.code();
        exercise.starter = match exercise.kind {
            Kind::Write | Kind::Hunt => stub::stub(
                &exercise.id,
                &exercise.file,
                &exercise.uses,
                region.indent().len(),
            ),
            Kind::Fix | Kind::Project => sources
                .text(&starter_path(folder, exercise.name(), &exercise.file))?
                .to_owned(),
        };
    }
    Ok(chapter)
}

/// Where the course keeps the starter of a *fix* exercise or a project.
pub fn starter_path(folder: &str, name: &str, file: &str) -> String {
    let extension = file.rsplit('.').next().unwrap_or_default();
    format!("chapters/{folder}/starters/{name}.{extension}")
}
