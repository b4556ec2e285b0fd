//! `minitorch submit`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use console::style;
use minitorch_classroom::build;
use minitorch_coursework::course::{Course, Role};
use minitorch_coursework::submission::Work;
use minitorch_coursework::workspace::{Omission, Standing, Workspace};

const DEFAULT_FILE: &str = "submission.zip";
/// When more files than this are left out of one folder for one reason, they share a line.
const NAMED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The zip to write; by default, submission.zip in the workspace
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(course: &Course, root: &Path, args: &Args) -> Result<()> {
    let workspace = Workspace::open_even_if_damaged(course, root)?;
    workspace
        .update_notice()
        .iter()
        .for_each(|notice| eprintln!("{notice}\n"));
    let out = args
        .out
        .clone()
        .unwrap_or_else(|| workspace.display(DEFAULT_FILE).into());
    let packed = workspace.pack(&out)?;
    println!("Packed {} files into {}.", packed.files, out.display());
    if let Some(earlier) = &packed.earlier {
        println!("The zip that was there is now {earlier}.");
    }
    name_omissions(workspace, &packed.left_out);

    // Progress that cannot be read is no reason to hold the work back.
    let standings = workspace.standings().unwrap_or_default();
    let open = standings
        .into_iter()
        .filter(|&(_, it)| it == Standing::Open);
    for exercise in open.flat_map(|(chapter, _)| &chapter.exercises) {
        if !exercise.optional && workspace.is_untouched(exercise).unwrap_or(false) {
            println!("Not begun: {}", exercise.id);
        }
    }
    preview_grading(course, &out)?;
    for flaw in &packed.flaws {
        println!(
            "{} {flaw}",
            style("Mend this and submit again:").yellow().bold()
        );
    }
    ensure!(
        packed.gaps.is_empty(),
        "{} does not hold all of your code.\n{}\nWhen that is mended, run `minitorch submit` again.",
        out.display(),
        packed.gaps.join("\n")
    );
    if packed.flaws.is_empty() {
        println!("Hand that file in. `minitorch new DIR --restore FILE` makes a workspace of it.");
    }
    Ok(())
}

/// In a class, says what the grader would hold, refuse or ignore in `zip`.
fn preview_grading(course: &Course, zip: &Path) -> Result<()> {
    let exercises = course.exercises().map(|(_, exercise)| exercise);
    let assigned: Vec<_> = exercises.filter(|it| it.role == Role::Assigned).collect();
    if assigned.is_empty() {
        return Ok(());
    }
    let files = Work::at(zip)
        .files()
        .context("the grader could not read this zip")?;
    for sentence in build::preview(course, &assigned, &files) {
        println!("{} {sentence}", style("In grading:").yellow().bold());
    }
    Ok(())
}

fn name_omissions(workspace: Workspace, left_out: &[Omission]) {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for omission in left_out {
        groups
            .entry((omission.area(), &omission.reason))
            .or_default()
            .push(omission);
    }
    let is_long = groups.values().any(|group| group.len() > NAMED);
    let list = if is_long {
        workspace.list_omissions(left_out).ok()
    } else {
        None
    };
    for ((area, reason), group) in groups {
        match &list {
            Some(list) if group.len() > NAMED => {
                println!(
                    "Left out: {} files in ./{area} ({reason}). {list} names them.",
                    group.len()
                );
            }
            _ => group
                .iter()
                .for_each(|omission| println!("Left out: {omission}")),
        }
    }
}
