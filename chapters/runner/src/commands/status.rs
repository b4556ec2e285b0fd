//! `minitorch status`.

use anyhow::Result;
use console::style;
use minitorch_coursework::course::Chapter;
use minitorch_coursework::workspace::{Standing, Workspace};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
}

pub fn run(workspace: Workspace, args: &Args) -> Result<()> {
    if args.json {
        let mut chapters = Vec::new();
        for (chapter, standing) in workspace.standings()? {
            chapters.push(chapter_json(workspace, chapter, standing)?);
        }
        println!("{:#}", json!({ "format": 1, "chapters": chapters }));
    } else {
        println!("{}", list(workspace, workspace.current()?)?);
        println!("\nRun `minitorch` to work on the chapter that you are on.");
    }
    Ok(())
}

/// A line for each chapter, and for each exercise of the `expanded` one.
pub fn list(workspace: Workspace, expanded: &Chapter) -> Result<String> {
    let width = workspace
        .course
        .chapters
        .iter()
        .map(|it| it.id.len())
        .max()
        .unwrap_or_default();
    let (mut lines, state) = (Vec::new(), workspace.state()?);
    for (chapter, standing) in workspace.standings()? {
        let is_locked = standing == Standing::Locked;
        let standing = match standing {
            Standing::Passed => style("passed").green(),
            Standing::Skipped => style("skipped").yellow(),
            Standing::Open => style("open").cyan().bold(),
            Standing::Locked => style("locked").dim(),
        };
        let Chapter {
            number, id, title, ..
        } = chapter;
        let is_off_track = is_locked && state.chapters.get(id) == Some(&Standing::Skipped);
        let remark = if is_off_track { " (filled in)" } else { "" };
        lines.push(format!(
            "{number:>2}  {id:width$}  {standing:7}  {title}{remark}"
        ));
        if *number == expanded.number {
            let exercises = workspace.exercises(chapter)?;
            let width = exercises
                .iter()
                .map(|it| it.id.len())
                .max()
                .unwrap_or_default();
            lines.extend(exercises.iter().map(|exercise| {
                // A broken marker should not hide the list; `check` explains it.
                let place = workspace
                    .place(exercise)
                    .unwrap_or(workspace.display(&exercise.file));
                format!("      {:width$}  {}", exercise.id, style(place).dim())
            }));
        }
    }
    Ok(lines.join("\n"))
}

fn chapter_json(workspace: Workspace, chapter: &Chapter, standing: Standing) -> Result<Value> {
    let depth = workspace.depth(chapter)?;
    let mut exercises = Vec::new();
    for it in chapter.exercises.iter().filter(|it| !it.is_beyond(depth)) {
        exercises.push(json!({
            "id": it.id,
            "title": it.title,
            "file": it.file,
            "optional": it.optional,
        }));
    }
    Ok(json!({
        "id": chapter.id,
        "number": chapter.number,
        "title": chapter.title,
        "state": standing,
        "depth": depth,
        "exercises": exercises,
    }))
}
