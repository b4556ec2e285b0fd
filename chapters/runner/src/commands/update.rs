//! `minitorch update`.

use anyhow::Result;
use console::style;
use minitorch_coursework::workspace::{Note, Workspace};

pub fn run(workspace: Workspace) -> Result<()> {
    let Some(notes) = workspace.update()? else {
        println!("This workspace has this runner's course already.");
        return Ok(());
    };
    println!("Moved your workspace to this runner's course. `minitorch undo` takes that back.");
    notes
        .iter()
        .for_each(|note| println!("\n{}", explain(workspace, note)));
    println!(
        "\nYou are on {}. Run `minitorch` to go on.",
        workspace.current()?
    );
    Ok(())
}

fn explain(workspace: Workspace, note: &Note) -> String {
    let conflict = style("Conflict:").yellow().bold();
    let place = |id: &str| {
        let exercise = workspace.course.exercise(id);
        exercise
            .and_then(|(_, it)| workspace.place(it).ok())
            .unwrap_or_default()
    };
    match note {
        Note::Conflict { file, line } => format!(
            "{conflict} {}:{line}\nYou and the course changed the same lines. Yours are in a \
             comment there: take what you need, and delete it.",
            workspace.display(file)
        ),
        Note::SetAside { file, copy } => format!(
            "{conflict} {}\nSome of what you wrote there has no place in the new course. Your file \
             is kept as {}.",
            workspace.display(file),
            workspace.display(copy)
        ),
        Note::Moved { exercise: id, from } => format!(
            "{id} has moved to {}, with your code. Bring along any helpers that it had in {}.",
            workspace
                .course
                .exercise(id)
                .map_or(String::new(), |it| workspace.display(&it.1.file)),
            workspace.display(from)
        ),
        Note::Changed {
            exercise: id,
            reasons,
        } => format!(
            "{} {id}, at {}\n{reasons}\nYour code is kept. To take the new reference in its \
             place, run `minitorch solution {id} --apply`.",
            style("Change your answer:").yellow().bold(),
            place(id)
        ),
        Note::Signature {
            exercise: id,
            before,
            after,
        } => format!(
            "The signature of {id} has changed. Check that your code at {} still fits it.\n  \
             Before: {before}\n  Now:    {after}",
            place(id)
        ),
        Note::Starter { exercise: id } => format!(
            "The starter of {id} has changed, and your code at {} is kept. To see the new starter, \
             run `minitorch reset {id}`, and then `minitorch undo`.",
            place(id)
        ),
        Note::Renamed { from, to } => format!(
            "The chapter `{from}` is now called `{to}`. Your progress, hints and answers have \
             followed it. If a file of your own names the feature `{from}`, change it there."
        ),
        Note::Filled {
            exercise: id,
            is_new,
        } => {
            let reason = if *is_new {
                "is new to a chapter that is behind you"
            } else {
                "is now written in another language than your answer"
            };
            format!("{id} {reason}, so it is filled in. To try it, run `minitorch reset {id}`.")
        }
    }
}
