//! `minitorch hint`.

use anyhow::Result;
use console::style;
use minitorch_coursework::course::{Chapter, Exercise};
use minitorch_coursework::verdict::{self, Monitor, Verdict};
use minitorch_coursework::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// By default, the exercise that you are on
    exercise: Option<String>,
}

pub fn run(workspace: Workspace, args: &Args) -> Result<()> {
    let exercise = match args
        .exercise
        .as_deref()
        .map(|it| workspace.course.select(it))
        .transpose()?
    {
        Some((_, [exercise])) => Some(exercise),
        Some((chapter, _)) => find_stuck(workspace, workspace.chapter(Some(&chapter.id))?)?,
        None => find_stuck(workspace, workspace.current()?)?,
    };
    println!("{}", next(workspace, exercise)?);
    Ok(())
}

/// The hints shown so far for `exercise`, and one more.
pub fn next(workspace: Workspace, exercise: Option<&Exercise>) -> Result<String> {
    let Some(exercise) = exercise else {
        return Ok(
            "Each exercise of this chapter passes its own tests. Run `minitorch check`.".to_owned(),
        );
    };
    let (id, total, shown) = (
        &exercise.id,
        exercise.hints.len(),
        workspace.take_hint(exercise)?,
    );
    let hints = exercise
        .hints
        .iter()
        .take(shown)
        .zip(1..)
        .map(|(hint, number)| {
            format!(
                "{}\n{}\n\n",
                style(format!("Hint {number} of {total} for {id}")).bold(),
                hint.trim_end()
            )
        });
    Ok(hints.collect::<String>()
        + &if shown < total {
            "Ask again for the next hint.".to_owned()
        } else if workspace.course.class.is_some() {
            "That was the last hint.".to_owned()
        } else {
            format!("That was the last hint. `minitorch solution {id}` shows the reference.")
        })
}

/// The exercise that a learner with this verdict most likely wants help with.
pub fn subject<'a>(workspace: Workspace<'a>, verdict: &Verdict<'a>) -> Option<&'a Exercise> {
    if !verdict.errors.is_empty() {
        return guess(workspace, verdict.chapter);
    }
    let part = verdict
        .focus()
        .or_else(|| verdict.parts.iter().find(|part| !part.is_done()))?;
    part.to_edit(workspace.course)
}

/// The same, for when no tests have run.
pub fn guess<'a>(workspace: Workspace, chapter: &'a Chapter) -> Option<&'a Exercise> {
    last_begun(workspace, chapter).or_else(|| workspace.exercises(chapter).ok()?.first().copied())
}

fn find_stuck<'a>(workspace: Workspace<'a>, chapter: &'a Chapter) -> Result<Option<&'a Exercise>> {
    // Only the tests can tell what is finished, but in a new workspace nothing is.
    if workspace.course.before(chapter).is_empty() && last_begun(workspace, chapter).is_none() {
        return Ok(guess(workspace, chapter));
    }
    Ok(subject(
        workspace,
        &verdict::judge(workspace, chapter, &Monitor::visible()?)?,
    ))
}

fn last_begun<'a>(workspace: Workspace, chapter: &'a Chapter) -> Option<&'a Exercise> {
    let mut exercises = workspace.exercises(chapter).ok()?.into_iter();
    exercises.rfind(|exercise| !workspace.is_untouched(exercise).unwrap_or(false))
}
