//! `minitorch check`.

use anyhow::{Result, ensure};
use console::style;
use minitorch_coursework::book;
use minitorch_coursework::course::{Chapter, Exercise};
use minitorch_coursework::verdict::{self, Monitor, Part, Verdict, isolate, report};
use minitorch_coursework::workspace::Workspace;

use super::sim;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A chapter's number or name, or an exercise's id; by default, the chapter that you are on
    #[arg(value_name = "CHAPTER|EXERCISE")]
    name: Option<String>,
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
    ensure!(
        !args.isolate || !workspace.course.is_for_hunting(),
        "`--isolate` looks among your answers, and in a bug hunt the fault is in the code that you \
         were given.\nRun `minitorch check`, or `minitorch hint`."
    );
    if let Some(name) = args.name.as_deref()
        && workspace.course.chapter(name).is_err()
    {
        let (chapter, exercises) = workspace.course.select(name)?;
        let chapter = workspace.chapter(Some(&chapter.id))?;
        return check_one(workspace, chapter, &exercises[0], args.isolate);
    }
    let chapter = workspace.chapter(args.name.as_deref())?;
    let verdict = check(workspace, chapter, &Monitor::visible()?)?;
    println!("{}", report::render(workspace, &verdict)?);
    match verdict.focus() {
        Some(failing) if args.isolate && failing.may_have_a_culprit(workspace.course) => {
            println!("\n{}", blame(workspace, chapter, failing)?);
        }
        _ if verdict.passed() => println!("\n{}", what_follows(workspace)?),
        Some(failing) => {
            println!(
                "Read  {}: `minitorch book`, page {}",
                book::title(chapter),
                book::page_of(workspace.course, chapter, failing.exercise)
            );
            if let Some(exercise) = failing.to_edit(workspace.course) {
                println!("Stuck? Run `minitorch hint {}`.", exercise.id);
            }
        }
        None => {}
    }
    show_counts(workspace, &verdict)?;
    Ok(verdict.passed())
}

/// Runs the tests of one exercise, whatever state the others are in. It unlocks nothing.
fn check_one<'a>(
    workspace: Workspace<'a>,
    chapter: &'a Chapter,
    exercise: &'a Exercise,
    isolate: bool,
) -> Result<bool> {
    let verdict = verdict::judge_some(workspace, chapter, Some(exercise), &Monitor::visible()?)?;
    println!("{}", report::render_one(workspace, &verdict)?);
    show_counts(workspace, &verdict)?;
    let Some(part) = verdict.parts.first() else {
        return Ok(false);
    };
    if part.is_done() {
        println!(
            "\n`minitorch check {}` tests the whole chapter.",
            chapter.number
        );
    } else if isolate && part.may_have_a_culprit(workspace.course) {
        println!("\n{}", blame(workspace, chapter, part)?);
    } else {
        let page = book::page_of(workspace.course, chapter, Some(exercise));
        println!("Read  `minitorch book`, page {page}");
        println!("Stuck? Run `minitorch hint {}`.", exercise.id);
    }
    Ok(part.is_done())
}

fn show_counts(workspace: Workspace, verdict: &Verdict) -> Result<()> {
    if let Some(counts) = sim::comparison(workspace, verdict, &Monitor::hidden()?) {
        println!("\n{counts}");
    }
    Ok(())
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
    } else if is_behind && current.is_for_hunting() {
        "This hunt is over. Go back to your own workspace to go on.".to_owned()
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
