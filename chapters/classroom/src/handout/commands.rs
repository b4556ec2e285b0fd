//! The cargo commands that test some exercises, and no others.
//!
//! A test runs if its path contains a filter anywhere. So `add::` also selects `fused_add::small`
//! and `together::add::small`, and those modules have to be skipped by name.

use std::collections::BTreeSet;

use minitorch_coursework::course::{Chapter, Course};
use regex::Regex;

use super::Task;

/// One command for each chapter of `tasks`, or more where their names need that.
pub fn testing(course: &Course, tasks: &[&Task]) -> Vec<String> {
    let mut commands = Vec::new();
    for tasks in tasks.chunk_by(|a, b| a.chapter.number == b.chapter.number) {
        let chapter = tasks[0].chapter;
        let modules = modules(course, chapter);
        let chosen: Vec<_> = tasks
            .iter()
            .map(|task| task.exercise.test_module())
            .collect();
        let skipped = to_skip(&modules, &chosen);
        let skips_its_own = |name: &String| skipped.iter().any(|skip| name.ends_with(skip));
        if chosen.iter().any(skips_its_own) {
            commands.extend(chosen.chunks(1).map(|one| command(chapter, &modules, one)));
        } else {
            commands.push(command(chapter, &modules, &chosen));
        }
    }
    commands
}

fn command(chapter: &Chapter, modules: &BTreeSet<Module>, chosen: &[String]) -> String {
    let target = chapter.test_target();
    let mut command = format!(
        "cargo test --features minitorch/{} --test {target} --",
        chapter.id
    );
    command.extend(chosen.iter().map(|name| format!(" {name}::")));
    command.extend(
        to_skip(modules, chosen)
            .iter()
            .map(|name| format!(" --skip {name}::")),
    );
    command
}

/// A module of a chapter's tests.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Module {
    /// The module at the top of the test target that it is in, or is.
    top: String,
    name: String,
}

/// The modules at the top that are not chosen, but hold tests which the filters would select.
fn to_skip<'a>(modules: &'a BTreeSet<Module>, chosen: &[String]) -> BTreeSet<&'a str> {
    let is_selected = |module: &&Module| chosen.iter().any(|name| module.name.ends_with(name));
    let tops = modules.iter().filter(is_selected).map(|module| &module.top);
    tops.filter(|top| !chosen.contains(top))
        .map(String::as_str)
        .collect()
}

fn modules(course: &Course, chapter: &Chapter) -> BTreeSet<Module> {
    let declaration =
        Regex::new(r"(?m)^([ \t]*)(?:pub\S* )?mod (?:r#)?(\w+)").expect("it is valid");
    let prefix = format!("exercises/tests/{}", chapter.test_target());
    let mut modules = BTreeSet::new();
    for (path, text) in course.sources.texts() {
        let Some(file) = path
            .strip_prefix(&prefix)
            .and_then(|it| it.strip_suffix(".rs"))
        else {
            continue;
        };
        let is_root = matches!(file, "" | "/main");
        let mut top = file.split('/').nth(1).unwrap_or_default();
        for found in declaration.captures_iter(text) {
            let (_, [indent, name]) = found.extract();
            if is_root && indent.is_empty() {
                top = name;
            }
            modules.insert(Module {
                top: top.to_owned(),
                name: name.to_owned(),
            });
        }
    }
    modules
}
