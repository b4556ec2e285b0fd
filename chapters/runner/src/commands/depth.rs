//! `minitorch depth`.

use anyhow::Result;
use minitorch_coursework::course::Depth;
use minitorch_coursework::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// `build` to write each mechanism whole, or `guided` to write its key steps
    depth: Option<Depth>,
}

pub fn run(workspace: Workspace, args: &Args) -> Result<()> {
    let Some(depth) = args.depth else {
        let current = workspace.current()?;
        println!(
            "You are on {current}, at `{}` depth.",
            workspace.depth(current)?
        );
        println!("`minitorch depth build` or `minitorch depth guided` changes it from here on.");
        return Ok(());
    };
    let Some(changed) = workspace.set_depth(depth)? else {
        println!("The chapters ahead of you are at `{depth}` depth already.");
        return Ok(());
    };
    println!(
        "From {} on, you are at `{depth}` depth. `minitorch undo` takes that back.",
        changed.from
    );
    for exercise in changed.kept {
        println!(
            "Your own code for {id} is kept. `minitorch solution {id} --apply` puts the reference in.",
            id = exercise.id
        );
    }
    Ok(())
}
