//! `minitorch skip`.

use anyhow::{Result, bail, ensure};
use minitorch_coursework::workspace::{Change, Standing, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Skip up to and including this chapter; by default, the one that you are on
    chapter: Option<String>,
}

pub fn run(workspace: Workspace, args: &Args) -> Result<()> {
    let (course, current) = (workspace.course, workspace.current()?);
    ensure!(
        course.class.is_none(),
        "this class's runner has no solution to anything assigned, so it cannot skip a chapter.\n\
         All the assigned chapters are open: work on any of them with `minitorch check CHAPTER`."
    );
    ensure!(
        !course.is_for_hunting(),
        "this workspace holds one bug hunt, so there is nothing to skip to.\n\
         Run `minitorch hint`, or go back to your own workspace."
    );
    if let Some(id) = workspace.unknown_exercise()? {
        bail!(
            "this workspace has the exercise {id}, which this runner could not fill in.\n\
             Use the runner that made the workspace, or run `minitorch update` first."
        );
    }
    let last = args
        .chapter
        .as_deref()
        .map_or(Ok(current), |name| course.chapter(name))?;
    let numbers = current.number.min(last.number)..=last.number;
    let chapters = course
        .chapters
        .iter()
        .filter(|chapter| numbers.contains(&chapter.number));
    let exercises = chapters.clone().flat_map(|chapter| &chapter.exercises);
    let change = Change {
        command: format!("skip {}", last.number),
        code: exercises.map(|it| (it, it.solution.as_str())).collect(),
        standings: chapters
            .clone()
            .map(|chapter| (chapter, Standing::Skipped))
            .collect(),
        unlock: Some(workspace.next(last)?.unwrap_or(last)),
        ..Change::default()
    };
    if workspace.apply(&change)? {
        chapters.for_each(|chapter| println!("Filled in {chapter} with the reference."));
        println!("`minitorch undo` brings your code back.");
    } else {
        println!("You have skipped {last} already.");
    }
    println!(
        "You are on {}. Run `minitorch` to go on.",
        workspace.current()?
    );
    Ok(())
}
