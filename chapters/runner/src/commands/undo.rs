//! `minitorch undo`.

use anyhow::{Context, Result};
use minitorch_coursework::workspace::Workspace;

pub fn run(workspace: Workspace) -> Result<()> {
    let commands = match workspace.course.class {
        Some(_) => "`reset` and `update`",
        None => "`skip`, `reset`, `update`, `depth` and `solution --apply`",
    };
    let undone = workspace.undo()?.with_context(|| {
        format!(
            "there is nothing to undo.\n\
             `minitorch undo` takes back {commands}.\n\
             For your own edits, use git."
        )
    })?;
    println!("Took back `minitorch {}`.", undone.command);
    for copy in undone.rescued {
        println!("You had edited that code since. Your version is kept in {copy}");
    }
    match (workspace.current(), workspace.update_notice()) {
        // This runner may know the chapter by another name.
        (Err(_), Some(notice)) => println!("{notice}"),
        (current, _) => println!("You are on {}. Run `minitorch` to go on.", current?),
    }
    Ok(())
}
