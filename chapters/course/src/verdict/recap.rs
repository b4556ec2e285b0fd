//! What a learner is told when a chapter passes.

use console::style;

use super::{Part, Verdict, hunt};
use crate::course::hunt::Hunt;
use crate::course::{Exercise, Kind, Role, essence};
use crate::workspace::Workspace;

/// Says that the chapter passed, what it taught, and what there is still to try.
pub fn success(workspace: Workspace, verdict: &Verdict) -> String {
    if verdict.chapter.is_for_hunting() {
        return hunt::success(workspace, &verdict.parts);
    }
    let number = verdict.chapter.number;
    let but = match verdict.skipped().next() {
        Some(_) => ", apart from the tests that were skipped",
        None => "",
    };
    let headline = style(format!("Chapter {number} passed{but}."));
    let sections = [
        Some(headline.green().bold().to_string()),
        recap(verdict),
        milestone(workspace, verdict),
        optional_exercises(verdict),
        hunts(workspace, verdict),
        comparison(workspace, verdict),
    ];
    Vec::from_iter(sections.into_iter().flatten()).join("\n\n")
}

/// A class may have been set only a part of the chapter.
fn is_whole(verdict: &Verdict) -> bool {
    let mut exercises = verdict.chapter.exercises.iter();
    exercises.all(|it| it.role != Role::Withheld || it.kind == Kind::Project)
}

fn recap(verdict: &Verdict) -> Option<String> {
    let points = &verdict.chapter.recap;
    if points.is_empty() || !is_whole(verdict) {
        return None;
    }
    Some(format!("What to remember:\n  - {}", points.join("\n  - ")))
}

fn milestone(workspace: Workspace, verdict: &Verdict) -> Option<String> {
    let milestone = verdict
        .chapter
        .milestone
        .as_ref()
        .filter(|_| is_whole(verdict))?;
    // Run in a checkout of the course, the command would show the reference at work instead.
    let folder = workspace.display("");
    let place = if folder.is_empty() {
        "Run".to_owned()
    } else {
        format!("In {folder}, run")
    };
    let command = style(&milestone.command).cyan();
    Some(format!(
        "Milestone: {}\n{place}:  {command}",
        milestone.title
    ))
}

fn optional_exercises(verdict: &Verdict) -> Option<String> {
    let mut lines = Vec::new();
    for part in verdict.parts.iter().filter(|part| !part.is_done()) {
        if let Some(Exercise { id, title, .. }) = part.exercise {
            lines.push(format!("  {title}: `minitorch check {id}`"));
        }
    }
    (!lines.is_empty()).then(|| format!("Optional, and still open:\n{}", lines.join("\n")))
}

fn hunts(workspace: Workspace, verdict: &Verdict) -> Option<String> {
    let mut lines = Vec::new();
    for Hunt { name, title, .. } in workspace.course.hunts_after(verdict.chapter) {
        let folder = workspace.display(&format!("../hunt-{name}"));
        lines.push(format!("  {title}: `minitorch new {folder} --hunt {name}`"));
    }
    let heading = "Bug hunts that you are ready for, each in a workspace of its own:";
    (!lines.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n")))
}

/// Offers the reference for the exercises that the learner has solved in their own way.
fn comparison(workspace: Workspace, verdict: &Verdict) -> Option<String> {
    let is_own = |part: &&Part| {
        part.exercise.is_some_and(|exercise| {
            let code = workspace.code(exercise).unwrap_or_default();
            exercise.has_reference() && essence(&code) != essence(&exercise.solution)
        })
    };
    let own = verdict
        .parts
        .iter()
        .filter(|it| it.is_done())
        .find(is_own)?;
    Some(format!(
        "To compare an answer of yours with the reference, run `minitorch solution {}`.",
        own.name()
    ))
}
