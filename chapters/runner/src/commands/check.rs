//! `minitorch check`.

use anyhow::{Result, ensure};
use console::style;
use minitorch_coursework::book;
use minitorch_coursework::course::Chapter;
use minitorch_coursework::verdict::{self, Monitor, Part, Verdict, isolate, report};
use minitorch_coursework::workspace::Workspace;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A number or a name; by default, the chapter that you are on
    chapter: Option<String>,
    /// Find which of your earlier exercises causes the failure
    #[arg(long)]
    isolate: bool,
}

/// Returns whether the chapter passed.
pub fn run(workspace: Workspace, args: &Args) -> Result<bool> {
    ensure!(
        !args.isolate || workspace.course.class.is_none(),
        "`--isolate` needs the solutions, and this class's runner has no solution to anything \
         assigned.\nRun `minitorch check`, or `minitorch hint`."
    );
    let chapter = workspace.chapter(args.chapter.as_deref())?;
    let verdict = check(workspace, chapter, &Monitor::visible()?)?;
    println!("{}", report::render(workspace, &verdict)?);
    match verdict.focus() {
        // A stub that was reached is named in the report already.
        Some(failing) if args.isolate && failing.unsolved().is_none() => {
            println!("\n{}", blame(workspace, chapter, failing)?);
        }
        _ if verdict.passed() => println!("\n{}", what_follows(workspace)?),
        Some(failing) => {
            println!(
                "Read  {chapter}: `minitorch book`, page {}",
                book::page(chapter)
            );
            match failing.to_edit(workspace.course) {
                Some(exercise) => println!("Stuck? Run `minitorch hint {}`.", exercise.id),
                None => println!(
                    "To find the exercise at fault, run `minitorch check {} --isolate`.",
                    chapter.number
                ),
            }
        }
        None => {}
    }
    Ok(verdict.passed())
}

/// Judges `chapter` and, if it passes, unlocks the next.
pub fn check<'a>(
    workspace: Workspace<'a>,
    chapter: &'a Chapter,
    monitor: &Monitor,
) -> Result<Verdict<'a>> {
    let verdict = verdict::judge(workspace, chapter, monitor)?;
    if verdict.passed() {
        workspace.pass(chapter)?;
    }
    Ok(verdict)
}

fn what_follows(workspace: Workspace) -> Result<String> {
    let current = workspace.current()?;
    let is_behind = workspace.state()?.chapters.contains_key(&current.id);
    Ok(if is_behind && current.is_assigned() {
        "Each assigned chapter has passed. Pack your work with `minitorch submit`.".to_owned()
    } else if is_behind && workspace.next(current)?.is_none() {
        "Your last chapter is behind you. `minitorch status` shows any that you skipped.".to_owned()
    } else {
        format!("You are now on {current}. Run `minitorch` to go on.")
    })
}

fn blame(workspace: Workspace, chapter: &Chapter, failing: &Part) -> Result<String> {
    let name = failing.name();
    eprintln!("\nTrying {name} on a copy, with the reference in place of your other exercises.");
    Ok(
        match isolate::culprit(workspace, chapter, failing, &Monitor::visible()?)? {
            Some(culprit) => format!(
                "The fault is in {id}: with the reference from there on, {name} passes.\n\n\
             Edit  {}\n\
             Or compare yours with the reference: `minitorch solution {id}`.",
                style(workspace.place(culprit)?).bold(),
                id = culprit.id
            ),
            None => format!(
                "No earlier exercise is at fault: {name} fails with the reference for them all.\n\
             Look at its own code, and at any edits outside the exercises (`git diff`)."
            ),
        },
    )
}
