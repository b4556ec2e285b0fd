//! Making the class edition of the course.

use anyhow::Result;
use minitorch_coursework::book;
use minitorch_coursework::course::{Class, Course, Kind, Tree};
use minitorch_coursework::submission::Files;
use minitorch_coursework::workspace::handout;

use super::{Handout, page, workflow};

/// The course with no solution but the groundwork's, and with only what students need.
pub fn of(assignment: &Handout, private_tests: &Files) -> Result<Course> {
    let course = assignment.course;
    let mut sources = course.sources.clone();
    let private = copies_of(private_tests, &sources);
    sources.retain(|path| is_for_students(path) && !private.iter().any(|it| it == path));
    for (_, exercise) in course.exercises() {
        handout::put(&mut sources, exercise, &exercise.starter)?;
    }
    assignment.groundwork.fill(&mut sources)?;
    if !may_have_the_long_tail(assignment) {
        empty_the_long_tail(&mut sources);
    }

    let page = page::of(assignment);
    book::for_students(&mut sources, &page)?;

    let mut class = Class::default();
    for task in &assignment.tasks {
        class.assigned.insert(task.exercise.id.clone(), task.counts);
    }
    class.given.extend(
        assignment
            .groundwork
            .solved
            .iter()
            .map(|exercise| exercise.id.clone()),
    );
    class.files.insert(page::FILE.to_owned(), page);
    class
        .files
        .insert(workflow::FILE.to_owned(), workflow::of(assignment));
    class.write(&mut sources)?;
    Course::load(sources)
}

/// The long tail of operators serves only Python, and it holds an `einsum`, which is a project.
fn may_have_the_long_tail(Handout { course, tasks, .. }: &Handout) -> bool {
    let reached = tasks.last().map_or(0, |task| task.chapter.number);
    let mut chapters = course.chapters.iter();
    chapters.any(|chapter| chapter.python && chapter.number <= reached)
        && tasks.iter().all(|it| it.exercise.kind != Kind::Project)
}

/// Its top modules stay, since rustfmt looks for them even when their feature is off.
fn empty_the_long_tail(sources: &mut Tree) {
    let paths = sources.files().map(|(path, _)| path.to_owned());
    let modules: Vec<_> = paths
        .filter(|it| it.ends_with("/long_tail/mod.rs"))
        .collect();
    sources.retain(|path| !path.contains("/long_tail/"));
    for path in modules {
        let text =
            "compile_error!(\"this assignment comes without the long tail of operators\");\n";
        sources.insert(&path, text);
    }
}

/// The paths of the private tests, if the instructor keeps their folder among the course's sources.
fn copies_of(private_tests: &Files, sources: &Tree) -> Vec<String> {
    let is_target = |path: &&String| path.ends_with(".rs") && !path.contains('/');
    let Some(first) = private_tests.keys().find(is_target) else {
        return Vec::new();
    };
    let mut copies = Vec::new();
    for folder in sources
        .files()
        .filter_map(|(path, _)| path.strip_suffix(first))
    {
        let place = |path: &String| format!("{folder}{path}");
        // The course's listing leaves out an editor's backups, so a file may be absent.
        let agrees = |(path, bytes): (&String, &Vec<u8>)| {
            sources.get(&place(path)).is_none_or(|it| it == bytes)
        };
        if private_tests.iter().all(agrees) {
            copies.extend(private_tests.keys().map(place));
        }
    }
    copies
}

/// This names what is let in, so that notes or tests which an instructor adds stay private.
fn is_for_students(path: &str) -> bool {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["chapters", "ladders.toml" | "tracks.toml"] => true,
        ["chapters", _, "chapter.toml"] | ["chapters", _, "starters", _] => true,
        ["book", "book.toml"] | ["book", "src" | "listings" | "theme", ..] => true,
        // `bench` builds the student's kernels into the worker.
        ["benches", "protocol" | "worker", "Cargo.toml" | "src", ..] => true,
        _ => handout::is_handed_out(path),
    }
}
