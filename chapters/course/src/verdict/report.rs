//! Telling a learner what a check found: a tick list, one failure, and what to do next.

use std::collections::BTreeMap;

use anyhow::Result;
use console::style;

use super::cargo::place;
use super::harness::{Outcome, Run};
use super::recap::success;
use super::{Mark, Part, Verdict, hunt};
use crate::course::{Chapter, Kind, Role};
use crate::workspace::Workspace;

/// Later compile errors often follow from the first few.
const MAX_ERRORS: usize = 3;

/// The whole report, but for what to do next, which depends on who shows it.
pub fn render(workspace: Workspace, verdict: &Verdict) -> Result<String> {
    let mut sections = vec![heading(verdict.chapter)];
    if verdict.errors.is_empty() {
        sections.extend([tick_list(verdict), notes(verdict)]);
        sections.extend(suspect_warning(verdict));
        sections.extend(
            verdict
                .focus()
                .map(|part| explain(workspace, part))
                .transpose()?,
        );
    } else {
        sections.push(compile_errors(&verdict.errors));
    }
    if verdict.passed() {
        sections.push(success(workspace, verdict));
    }
    sections.retain(|section| !section.is_empty());
    Ok(sections.join("\n\n"))
}

/// The report of a verdict on one exercise.
pub fn render_one(workspace: Workspace, verdict: &Verdict) -> Result<String> {
    let Some(part) = verdict.parts.first() else {
        return Ok(compile_errors(&verdict.errors));
    };
    let mut sections = vec![tick_list(verdict), notes(verdict)];
    if !part.is_done() {
        sections.extend(suspect_warning(verdict));
        sections.push(explain(workspace, part)?);
    }
    sections.retain(|section| !section.is_empty());
    Ok(sections.join("\n\n"))
}

pub fn heading(chapter: &Chapter) -> String {
    let Chapter { number, title, .. } = chapter;
    let heading = if chapter.is_for_hunting() {
        format!("A bug hunt in chapters 1 to {number}")
    } else {
        format!("Chapter {number}: {title}")
    };
    style(heading).bold().to_string()
}

pub fn compile_errors(errors: &[String]) -> String {
    let mut text: String = errors.iter().take(MAX_ERRORS).map(String::as_str).collect();
    if errors.len() > MAX_ERRORS {
        text += &format!(
            "... and {} more, which `cargo test` shows.\n\n",
            errors.len() - MAX_ERRORS
        );
    }
    as_shown(&text) + "The code does not compile. Begin with the first error."
}

/// A warning in the file of a failing exercise, such as an unused `Result`, is often the mistake.
fn suspect_warning(verdict: &Verdict) -> Option<String> {
    let file = &verdict
        .focus()
        .filter(|part| !part.untouched)?
        .exercise?
        .file;
    let is_there = |warning: &&String| place(warning).is_some_and(|place| place.starts_with(file));
    verdict
        .warnings
        .iter()
        .find(is_there)
        .map(|warning| as_shown(warning.trim_end()))
}

fn as_shown(diagnostics: &str) -> String {
    match console::colors_enabled() {
        true => diagnostics.to_owned(),
        false => console::strip_ansi_codes(diagnostics).into_owned(),
    }
}

fn tick_list(verdict: &Verdict) -> String {
    let width = verdict
        .parts
        .iter()
        .map(|part| part.name().len())
        .max()
        .unwrap_or_default();
    let focus = verdict.focus().map(Part::name);
    let lines = verdict.parts.iter().map(|part| {
        let in_focus = focus == Some(part.name());
        let (sign, remark) = match part.mark() {
            Mark::Passed => (style("✓").green(), ""),
            Mark::Skipped => (style("-").yellow(), " (skipped)"),
            Mark::NoTests => (style("✗").red(), " (has no tests)"),
            Mark::Failed if in_focus && part.untouched => (style("→").cyan(), ""),
            Mark::Failed if in_focus || !(part.untouched || part.unsolved().is_some()) => {
                (style("✗").red(), "")
            }
            Mark::Failed | Mark::NotRun => (style("·").dim(), ""),
        };
        let title = part
            .exercise
            .map_or("The whole chapter at once", |exercise| &exercise.title);
        let optional = if part.is_optional() {
            " (optional)"
        } else {
            ""
        };
        format!("  {sign} {:width$}  {title}{optional}{remark}", part.name())
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn notes(verdict: &Verdict) -> String {
    let mut notes = Vec::from_iter(
        verdict
            .backend()
            .map(|backend| format!("backend: {backend}")),
    );
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for (test, reason) in verdict.skipped() {
        by_reason.entry(reason).or_default().push(test);
    }
    notes.extend(by_reason.iter().map(|(reason, tests)| match tests.len() {
        1 => format!("skipped: {}: {reason}", tests[0]),
        count => format!("skipped: {} and {} more: {reason}", tests[0], count - 1),
    }));
    if !verdict.warnings.is_empty() {
        notes.push("The compiler has warnings, which `cargo check` shows.".to_owned());
    }
    notes
        .iter()
        .map(|note| style(note).dim().to_string())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Why `part` is not done, and where its code is.
pub fn explain(workspace: Workspace, part: &Part) -> Result<String> {
    if let Some(exercise) = part.exercise.filter(|it| it.kind == Kind::Hunt) {
        return hunt::explain(workspace, part, exercise);
    }
    let name = part.name();
    let unsolved = part.unsolved().and_then(|id| workspace.course.exercise(id));
    let to_edit = part.to_edit(workspace.course);
    let isolate = format!("`minitorch check {} --isolate`", part.chapter.number);
    let mut text = match (part.failure(), unsolved) {
        (_, Some((_, exercise))) if exercise.id == name => format!("{name} is not solved yet."),
        (_, Some((_, exercise))) if exercise.role != Role::Public => {
            let id = &exercise.id;
            let remedy = match exercise.role {
                Role::Given => format!("Put back its given code with `minitorch reset {id}`."),
                Role::Withheld => {
                    "It is not assigned. If your code does not call it, tell your instructor."
                        .into()
                }
                _ => "Solve that first.".to_owned(),
            };
            format!("{name} needs {id}, which is not solved.\n{remedy}")
        }
        (_, Some((_, exercise))) if part.comes_before(exercise, workspace.course) => format!(
            "{name} reached {}, which comes later in the course and is not solved yet.\n\
             Correct code does not go there, so this answer or an earlier one has taken a wrong \
             turn.\nTo find which, run {isolate}.",
            exercise.id
        ),
        (_, Some((chapter, exercise))) => format!(
            "{name} needs {id}, from {chapter}, which is not solved yet.\n\
             Solve that first, or take the reference with `minitorch solution {id} --apply`.",
            id = exercise.id
        ),
        (Some(run), None) if part.untouched && to_edit.is_some_and(|it| it.kind == Kind::Fix) => {
            format!(
                "The code given for {name} has a flaw for you to fix.\n\n{}",
                describe(run, name)
            )
        }
        (Some(run), None) if part.untouched || workspace.course.class.is_some() => {
            describe(run, name)
        }
        (Some(run), None) if part.stands_alone(workspace.course) => describe(run, name),
        (Some(run), None) => format!(
            "{}\n\nIf this passed before, or its code looks right, the fault may be in another \
             of your answers.\nTo find which, run {isolate}.",
            describe(run, name)
        ),
        (None, None) => format!(
            "{name} has no tests, so it cannot pass.\n\
             If you changed them, `git restore exercises/tests` brings them back."
        ),
    };
    match to_edit {
        Some(exercise) if exercise.seek && workspace.is_untouched(exercise)? => {
            text +=
                "\n\nFind the place to edit, as the page shows. `minitorch status` gives it away.";
        }
        Some(exercise) => {
            text += &format!("\n\nEdit  {}", style(workspace.place(exercise)?).bold())
        }
        None => {}
    }
    Ok(text)
}

/// What a test that failed printed, and how it ended.
pub fn describe(run: &Run, exercise: &str) -> String {
    let Run {
        test,
        outcome,
        transcript,
    } = run;
    let mut lines = Vec::new();
    if !transcript.printed.is_empty() {
        lines.push(style("The test's last output:").dim().to_string());
        lines.extend(transcript.printed.iter().map(|line| format!("  {line}")));
        lines.push(String::new());
    }
    if let Some(panic) = transcript
        .panic
        .as_ref()
        .filter(|_| !matches!(outcome, Outcome::Hung(_)))
    {
        if !panic
            .message
            .first()
            .is_some_and(|line| line.contains(" failed for "))
        {
            lines.push(format!("{exercise} panicked:"));
        }
        lines.push(panic.message.join("\n").trim_end().to_owned());
        lines.push(
            style(format!("at {}, in test {test}", panic.place))
                .dim()
                .to_string(),
        );
    }
    match outcome {
        Outcome::Died(how) => lines.push(format!("{exercise}: test {test} {how}")),
        Outcome::Hung(limit) => lines.push(format!(
            "{exercise}: test {test} was stopped after {} s. Is there an endless loop or a deadlock?\n\
             On a slow machine, allow more seconds with MINITORCH_TIMEOUT.",
            limit.as_secs()
        )),
        _ if transcript.panic.is_none() => lines.push(format!("{exercise}: test {test} failed.")),
        _ => {}
    }
    lines.join("\n")
}
