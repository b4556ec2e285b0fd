//! Running a learner's rung on its ladder's standard problem, and comparing its counts.

use std::ffi::OsString;
use std::fs;

use anyhow::{Result, bail, ensure};
use minitorch_coursework::course::{Exercise, Kind, Ladder, Role, Rung};
use minitorch_coursework::verdict::{Mark, Monitor, Verdict};
use minitorch_coursework::workspace::Workspace;

use super::tally::{self, Tally};
use super::{Args, supervise};

/// How long a comparison may delay a verdict.
const SECONDS_FOR_A_COMPARISON: u64 = 10;

/// One rung, with the ladder that it is on.
struct Place<'a> {
    ladder: &'a Ladder,
    rung: &'a Rung,
    below: Option<&'a Rung>,
}

impl<'a> Place<'a> {
    fn find(ladders: &'a [Ladder], exercise: &Exercise) -> Option<Self> {
        ladders.iter().find_map(|ladder| {
            let rungs = &ladder.rungs;
            let index = rungs.iter().position(|it| it.exercise == exercise.id)?;
            Some(Self {
                ladder,
                rung: &rungs[index],
                below: rungs[..index].last(),
            })
        })
    }

    /// The arguments of the `minitorch` command that runs the rung's file.
    fn command(&self, workspace: Workspace) -> Vec<String> {
        let mut words = vec!["sim".to_owned(), workspace.display(&self.rung.file)];
        words.extend(self.rung.launch.split_whitespace().map(str::to_owned));
        words.push("--arg".to_owned());
        words.extend(self.ladder.arguments.iter().cloned());
        words
    }

    fn compare(&self, yours: &Tally) -> String {
        let mut columns = vec![("yours", yours), ("reference", &self.rung.counts)];
        columns.extend(self.below.map(|below| ("previous rung", &below.counts)));
        let mut lines = vec![
            format!(
                "The simulator's counts for {}, on {}:",
                self.rung.exercise, self.ladder.problem
            ),
            tally::table(&columns),
        ];
        lines.extend(tally::remark(yours, &self.rung.counts));
        lines.join("\n")
    }
}

/// `minitorch sim EXERCISE`. Returns whether the kernel ran with no finding.
pub fn run(workspace: Workspace, name: &str, args: &Args) -> Result<bool> {
    let ladders = workspace.course.ladders()?;
    let found = match workspace.course.select(name) {
        Ok((_, [exercise])) => Place::find(&ladders, exercise).map(|place| (exercise, place)),
        _ => None,
    };
    let Some((exercise, place)) = found else {
        let rungs = ladders.iter().flat_map(|ladder| &ladder.rungs);
        let known: String = rungs.map(|it| format!("\n  {}", it.exercise)).collect();
        bail!(
            "`{name}` is not an exercise with a standard problem.\n\
             Give a file with --kernel, --grid and --block, or one of these:{known}"
        );
    };
    let is_stub = exercise.kind == Kind::Write
        && exercise.role != Role::Given
        && workspace.is_untouched(exercise)?;
    ensure!(
        !is_stub,
        "{} is not solved yet.\nWrite it in {}.",
        exercise.id,
        workspace.place(exercise)?
    );

    let command = place.command(workspace);
    let shown: Vec<String> = command.iter().map(|word| quoted(word)).collect();
    println!("Running: minitorch {}\n", shown.join(" "));
    let mut command: Vec<OsString> = command.into_iter().map(Into::into).collect();
    if args.draw {
        command.push("--draw".into());
    }
    if let Some(folder) = &args.save {
        command.extend(["--save".into(), folder.into()]);
    }
    let print = |line: &str| println!("{line}");
    let monitor = Monitor::hidden()?;
    let yours = supervise(command, &exercise.id, args.timeout, &monitor, print)?;
    if let Some(yours) = &yours {
        println!("\n{}", place.compare(yours));
    }
    Ok(yours.is_some())
}

/// The counts of the exercise that the learner saved last, if that is a rung and has passed.
///
/// The tests give the verdict, so a simulator that cannot run here only leaves the counts out.
pub fn comparison(workspace: Workspace, verdict: &Verdict, monitor: &Monitor) -> Option<String> {
    let saved = |exercise: &Exercise| {
        let about = fs::metadata(workspace.root.join(&exercise.file));
        about.and_then(|it| it.modified()).ok()
    };
    let begun = verdict.parts.iter().filter(|part| !part.untouched);
    let latest = begun.max_by_key(|part| part.exercise.and_then(saved))?;
    let exercise = latest.exercise.filter(|_| latest.mark() == Mark::Passed)?;
    let ladders = workspace.course.ladders().ok()?;
    let place = Place::find(&ladders, exercise)?;

    let (id, command) = (&exercise.id, place.command(workspace));
    let command = command.into_iter().map(Into::into).collect();
    let yours = supervise(command, id, SECONDS_FOR_A_COMPARISON, monitor, |_| {}).ok()??;
    Some(format!(
        "{}\nFor each line's share, run `minitorch sim {id} --draw`.",
        place.compare(&yours)
    ))
}

/// The word as a shell needs it.
fn quoted(word: &str) -> String {
    if word.contains(['<', '[', '{', ' ']) {
        format!("'{word}'")
    } else {
        word.to_owned()
    }
}
