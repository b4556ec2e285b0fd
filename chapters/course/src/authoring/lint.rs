//! What can be proved of a course by reading it.

use anyhow::Result;
use toml_edit::{DocumentMut, Item};

use super::switches;
use crate::book;
use crate::course::{
    Chapter, Course, Depth, Exercise, Kind, Marker, Tree, essence, hunt, is_plain_name, paths,
    starter_path,
};
use crate::workspace::{handout, stage};

const HINTS: usize = 3;
/// An answer shorter than this, such as `self.len`, turns up anywhere by chance.
const MIN_TELLING_CHARS: usize = 30;

/// The problems of `chapters`.
pub fn chapters(course: &Course, chapters: &[&Chapter]) -> Result<Vec<String>> {
    let handed_out = handout::starter(course)?;
    let public = public_texts(course, &handed_out);
    let mut problems = switches::unswitchable_features(course, &handed_out);
    for chapter in chapters {
        problems.extend(wiring(course, chapter)?);
        problems.extend(unlisted_markers(course, |id| {
            id.starts_with(&format!("{}/", chapter.id))
        }));
        for exercise in &chapter.exercises {
            let faults = manifest_entry(course, chapter, exercise, &handed_out);
            problems.extend(
                faults
                    .into_iter()
                    .map(|fault| format!("{}: {fault}", exercise.id)),
            );
            problems.extend(leaks(exercise, &public));
            problems.extend(unknown_names(course, exercise, &handed_out));
        }
    }
    Ok(problems)
}

/// The problems of the exercise `id`, in an `edition` for hunting.
pub fn exercise_of_a_hunt(edition: &Course, id: &str) -> Result<Vec<&'static str>> {
    let (chapter, exercise) = edition.select(id)?;
    let handed_out = handout::starter(edition)?;
    Ok(manifest_entry(edition, chapter, &exercise[0], &handed_out))
}

/// Whether the book renders, and whether its includes pull in an answer.
pub fn book(course: &Course) -> Vec<String> {
    let site = match book::render(&course.sources) {
        Ok(site) => site,
        Err(error) => return vec![format!("{error:#}")],
    };
    let pages = site
        .texts()
        .filter(|&(path, _)| path.ends_with(".html") && path != "print.html");
    let unescape = |html: &str| {
        html.replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&")
    };
    let pages: Vec<_> = pages
        .map(|(path, html)| (format!("the page {path}"), essence(&unescape(html))))
        .collect();
    course
        .exercises()
        .flat_map(|(_, exercise)| leaks(exercise, &pages))
        .collect()
}

/// Markers, test targets and entries of tracks that belong to no chapter.
pub fn strays(course: &Course) -> Result<Vec<String>> {
    let has_chapter = |id: &str| {
        course
            .chapters
            .iter()
            .any(|it| id.split('/').next() == Some(&it.id))
    };
    let mut problems = unlisted_markers(course, |id| !has_chapter(id));
    for (name, _) in test_targets(course)? {
        if name.starts_with("ch") && !course.chapters.iter().any(|it| it.test_target() == name) {
            problems.push(format!("test target {name} has no folder under chapters/"));
        }
    }
    for (name, numbers) in course.tracks()? {
        let unknown = numbers
            .iter()
            .filter(|number| course.chapter(&number.to_string()).is_err());
        problems
            .extend(unknown.map(|number| format!("track {name}: there is no chapter {number}")));
    }
    Ok(problems)
}

/// Checks the chapter's page, feature, test target and starter files.
fn wiring(course: &Course, chapter: &Chapter) -> Result<Vec<String>> {
    let (id, folder, target) = (&chapter.id, chapter.folder(), chapter.test_target());
    let mut faults = Vec::new();

    let page = format!("chapters/{folder}.md");
    if course.sources.get(&format!("book/src/{page}")).is_none() {
        faults.push(format!("book/src/{page} is missing"));
    } else if !course
        .sources
        .text("book/src/SUMMARY.md")
        .is_ok_and(|it| it.contains(&page))
    {
        faults.push(format!("book/src/SUMMARY.md does not list {page}"));
    }

    let library: DocumentMut = course.sources.text(stage::MANIFEST)?.parse()?;
    let enabled = enabled_by(&library, id);
    for other in &course.chapters {
        match (enabled.contains(&other.id), other.number <= chapter.number) {
            (false, true) => faults.push(format!(
                "its feature must enable `{}` in {}",
                other.id,
                stage::MANIFEST
            )),
            (true, false) => faults.push(format!("its feature enables the later `{}`", other.id)),
            _ => {}
        }
        if other.number == chapter.number && other.id != *id {
            faults.push(format!("chapters/{} has the same number", other.folder()));
        }
    }

    if !test_targets(course)?.contains(&(target.clone(), vec![format!("minitorch/{id}")])) {
        faults.push(format!(
            "exercises/Cargo.toml needs a [[test]] `{target}` with required-features = [\"minitorch/{id}\"]"
        ));
    }

    let fixes = chapter
        .exercises
        .iter()
        .filter(|exercise| exercise.kind != Kind::Write);
    let starters: Vec<_> = fixes
        .map(|it| starter_path(&folder, it.name(), &it.file))
        .collect();
    for (path, _) in course.sources.files() {
        if path.starts_with(&format!("chapters/{folder}/starters/"))
            && !starters.contains(&path.to_owned())
        {
            faults.push(format!("{path} belongs to no fix exercise or project"));
        }
    }
    Ok(faults
        .into_iter()
        .map(|fault| format!("{folder}: {fault}"))
        .collect())
}

fn manifest_entry(
    course: &Course,
    chapter: &Chapter,
    exercise: &Exercise,
    handed_out: &Tree,
) -> Vec<&'static str> {
    let Exercise {
        id,
        file,
        kind,
        uses,
        hints,
        starter,
        solution,
        ..
    } = exercise;
    let namesakes = course
        .exercises()
        .filter(|(_, other)| other.id == *id)
        .count();
    let rules = [
        (
            *id == format!("{}/{}", chapter.id, exercise.name()),
            "its id must be `<feature>/<name>`",
        ),
        (
            is_plain_name(exercise.name()),
            "its name must be a letter, then only a-z, 0-9 and `-`",
        ),
        (
            *kind != Kind::Project || (exercise.optional && exercise.depth == Depth::Build),
            "a project is optional, and at `build` depth",
        ),
        (namesakes == 1, "it is listed more than once"),
        (
            handed_out.get(file).is_some(),
            "its file is not one that a learner gets",
        ),
        (
            hints.len() == HINTS && !hints.iter().any(|it| it.trim().is_empty()),
            "it needs three hints",
        ),
        (
            uses.is_empty() || (*kind == Kind::Write && file.ends_with(".rs")),
            "only a write exercise in Rust has `uses`",
        ),
        (
            essence(starter) != essence(solution),
            "its starter is its solution",
        ),
    ];
    rules
        .into_iter()
        .filter(|(holds, _)| !holds)
        .map(|(_, fault)| fault)
        .collect()
}

/// A misspelt name in `gives_away` or `barred` would protect nothing, and nobody would notice.
fn unknown_names(course: &Course, exercise: &Exercise, handed_out: &Tree) -> Vec<String> {
    let id = &exercise.id;
    let ids = course.exercises().map(|(_, other)| &other.id);
    let earlier: Vec<_> = ids.take_while(|other| *other != id).collect();
    let mut problems = Vec::new();
    for name in exercise
        .gives_away
        .iter()
        .filter(|name| !earlier.contains(name))
    {
        problems.push(format!(
            "{id}: `gives_away` names {name}, which is no earlier exercise"
        ));
    }
    let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '_';
    for name in &exercise.barred {
        let mut texts = handed_out.texts().filter(|(_, text)| text.contains(name));
        if !texts.any(|(_, text)| text.split(is_boundary).any(|word| word == name)) {
            problems.push(format!(
                "{id}: `barred` names {name}, which is nowhere in the sources"
            ));
        }
    }
    problems
}

/// Markers with a `relevant` id that no manifest lists: their answers would be handed out.
fn unlisted_markers(course: &Course, relevant: impl Fn(&str) -> bool) -> Vec<String> {
    let is_code = |path: &str| {
        let ending = path.rsplit('.').next();
        matches!(ending, Some("rs" | "cu" | "cuh" | "py")) || paths::is_operator_table(path)
    };
    let mut problems = Vec::new();
    for (path, text) in course
        .sources
        .texts()
        .filter(|(it, _)| is_code(it) && !it.starts_with("book/") && !it.starts_with(hunt::FOLDER))
    {
        for (line, number) in text.lines().zip(1..) {
            if let Some(Marker::Start(id)) = Marker::parse(line)
                && relevant(id)
                && course
                    .exercise(id)
                    .is_none_or(|(_, exercise)| exercise.file != path)
            {
                problems.push(format!(
                    "{path}:{number}: no chapter.toml lists {id} in this file"
                ));
            }
        }
    }
    problems
}

/// Names each of `texts`, given as place and essence, that holds the answer to `exercise`.
fn leaks(exercise: &Exercise, texts: &[(String, String)]) -> Vec<String> {
    let answer = essence(&exercise.solution);
    let leaks = texts
        .iter()
        .filter(|(_, text)| answer.len() >= MIN_TELLING_CHARS && text.contains(&answer));
    leaks
        .map(|(place, _)| format!("{}: its answer is in {place}", exercise.id))
        .collect()
}

/// The essence of everything that a learner sees without asking for a solution, and where it is.
fn public_texts(course: &Course, handed_out: &Tree) -> Vec<(String, String)> {
    let book = course
        .sources
        .texts()
        .filter(|(path, _)| path.starts_with("book/"));
    let files = handed_out
        .texts()
        .chain(book)
        .map(|(path, text)| (path.to_owned(), essence(text)));
    let hints = (course.exercises()).map(|(_, it)| {
        (
            format!("a hint of {}", it.id),
            essence(&it.hints.join("\n")),
        )
    });
    files.chain(hints).collect()
}

/// `feature`, if the library has it, and all that it turns on.
fn enabled_by(library: &DocumentMut, feature: &str) -> Vec<String> {
    let (mut enabled, mut pending) = (Vec::new(), vec![feature.to_owned()]);
    while let Some(feature) = pending.pop() {
        let implied = library
            .get("features")
            .and_then(|features| features.get(&feature));
        if implied.is_some() && !enabled.contains(&feature) {
            pending.extend(strings(implied));
            enabled.push(feature);
        }
    }
    enabled
}

/// The name and the required features of each `[[test]]`.
pub fn test_targets(course: &Course) -> Result<Vec<(String, Vec<String>)>> {
    let manifest: DocumentMut = course.sources.text("exercises/Cargo.toml")?.parse()?;
    let tests = manifest
        .get("test")
        .and_then(Item::as_array_of_tables)
        .into_iter()
        .flatten();
    let targets = tests.filter_map(|test| {
        Some((
            test.get("name")?.as_str()?.to_owned(),
            strings(test.get("required-features")),
        ))
    });
    Ok(targets.collect())
}

fn strings(array: Option<&Item>) -> Vec<String> {
    let values = array.and_then(Item::as_array).into_iter().flatten();
    values
        .filter_map(|value| value.as_str().map(str::to_owned))
        .collect()
}
