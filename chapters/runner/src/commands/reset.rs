//! `minitorch reset`.

use anyhow::Result;
use minitorch_coursework::workspace::{Change, Standing, Workspace};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CHAPTER|EXERCISE")]
    name: String,
}

pub fn run(workspace: Workspace, Args { name }: &Args) -> Result<()> {
    let (chapter, exercises) = workspace.course.select(name)?;
    let reopens = exercises.iter().any(|exercise| !exercise.optional);
    let change = Change {
        command: format!("reset {name}"),
        code: exercises
            .iter()
            .map(|it| (it, it.starter.as_str()))
            .collect(),
        standings: Vec::from_iter(reopens.then_some((chapter, Standing::Open))),
        unlock: None,
    };
    if workspace.apply(&change)? {
        println!("Put back the starter for {name}. `minitorch undo` brings your code back.");
    } else {
        println!("Your code for {name} is the starter already.");
    }
    println!("Run `minitorch check {}` to test it.", chapter.number);
    Ok(())
}
