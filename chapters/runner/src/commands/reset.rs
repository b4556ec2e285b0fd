//! `minitorch reset`.

use anyhow::{Result, ensure};
use minitorch_coursework::course::Kind;
use minitorch_coursework::workspace::{Change, Standing, Workspace};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CHAPTER|EXERCISE")]
    name: String,
}

pub fn run(workspace: Workspace, Args { name }: &Args) -> Result<()> {
    let (chapter, exercises) = workspace.course.select(name)?;
    ensure!(
        !workspace.course.is_for_hunting() || exercises.iter().all(|it| it.kind == Kind::Hunt),
        "in a bug hunt, the library's exercises stay solved.\n\
         `git restore .` takes back all your edits."
    );
    let depth = workspace.depth(chapter)?;
    ensure!(
        !exercises
            .iter()
            .all(|exercise| exercise.is_provided_at(depth)),
        "{name} is provided at `guided` depth, so it has no starter here.\n\
         To write it yourself, run `minitorch depth build` while you are on {chapter}."
    );
    let reopens = exercises.iter().any(|exercise| !exercise.optional);
    let change = Change {
        command: format!("reset {name}"),
        code: exercises
            .iter()
            .map(|it| (it, it.handed_out_at(depth)))
            .collect(),
        standings: Vec::from_iter(reopens.then_some((chapter, Standing::Open))),
        ..Change::default()
    };
    if workspace.apply(&change)? {
        println!("Put back the starter for {name}. `minitorch undo` brings your code back.");
    } else {
        println!("Your code for {name} is the starter already.");
    }
    println!("Run `minitorch check {}` to test it.", chapter.number);
    Ok(())
}
