//! The wrong answers on file, as `chapters/NN-feature/wrong.toml` lists them.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::course::{Chapter, Course, Exercise, Kind, essence};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    #[serde(default)]
    wrong: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    exercise: String,
    mistake: String,
    replace: Option<String>,
    with: Option<String>,
    says: String,
}

/// A mistake that a learner might make, and what they must then be told.
pub struct Wrong<'a> {
    pub exercise: &'a Exercise,
    pub mistake: String,
    /// The region's code. `None` stands for the starter of a fix exercise.
    pub code: Option<String>,
    pub says: String,
}

/// Reads the wrong answers of `chapters`, adding to `problems` those that make no sense.
pub fn load<'a>(
    course: &Course,
    chapters: &[&'a Chapter],
    problems: &mut Vec<String>,
) -> Vec<Wrong<'a>> {
    let mut all = Vec::new();
    for chapter in chapters {
        let path = format!("chapters/{}/wrong.toml", chapter.folder());
        let mut complain = |error: anyhow::Error| problems.push(format!("{path}: {error:#}"));
        for entry in entries(course, &path)
            .map_err(&mut complain)
            .unwrap_or_default()
        {
            let name = format!("{} ({})", entry.exercise, entry.mistake);
            all.extend(entry.resolve(chapter).context(name).map_err(&mut complain));
        }
    }
    all
}

/// Says how many wrong answers `chapters` have, and which exercises have none.
pub fn census(chapters: &[&Chapter], wrong: &[Wrong]) -> String {
    let answers: Vec<_> = wrong.iter().filter(|it| it.code.is_some()).collect();
    let (mut lists, mut lacking, mut total) = (String::new(), 0, 0);
    for chapter in chapters {
        let exercises = chapter.exercises.iter();
        let without = exercises.filter(|it| !answers.iter().any(|a| a.exercise.id == it.id));
        let names: Vec<_> = without.map(Exercise::name).collect();
        if !names.is_empty() {
            lists += &format!("\n  {}: {}", chapter.folder(), names.join(", "));
        }
        lacking += names.len();
        total += chapter.exercises.len();
    }
    let count = answers.len();
    format!("Wrong answers on file: {count}. Exercises with none: {lacking} of {total}.{lists}")
}

fn entries(course: &Course, path: &str) -> Result<Vec<Entry>> {
    if course.sources.get(path).is_none() {
        return Ok(Vec::new());
    }
    let text = course.sources.text(path)?.replace("\r\n", "\n");
    let File { format, wrong } = toml_edit::de::from_str(&text)?;
    ensure!(
        format == FORMAT,
        "this runner reads `format = {FORMAT}` only"
    );
    Ok(wrong)
}

impl Entry {
    fn resolve(self, chapter: &Chapter) -> Result<Wrong<'_>> {
        let exercise = chapter
            .exercises
            .iter()
            .find(|it| it.name() == self.exercise);
        let exercise = exercise.context("the chapter has no exercise of that name")?;
        ensure!(
            !self.says.trim().is_empty(),
            "`says` must quote some of the failure's message"
        );
        let reference = &exercise.solution;
        let code = match (self.replace, self.with) {
            (Some(old), Some(new)) => {
                let count = reference.matches(&old).count();
                ensure!(
                    count == 1,
                    "`replace` must occur once in the region, not {count} times"
                );
                Some(reference.replace(&old, &new))
            }
            (None, Some(whole)) => Some(whole),
            (None, None) if exercise.kind == Kind::Fix => None,
            (_, None) => bail!("it needs `with`, the wrong code"),
        };
        ensure!(
            code.as_deref().map(essence) != Some(essence(reference)),
            "it is the reference"
        );
        Ok(Wrong {
            exercise,
            mistake: self.mistake,
            code,
            says: self.says,
        })
    }
}
