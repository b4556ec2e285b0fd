//! An autograder for Gradescope, and what it runs for each submission.

mod package;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use minitorch_coursework::course::{Course, Tree};
use minitorch_coursework::submission::Work;
use minitorch_coursework::verdict::Monitor;
use minitorch_coursework::workspace::disk;
use minitorch_process::sandbox::Protection;
use toml_edit::DocumentMut;

use crate::assignment::Assignment;
use crate::class::{Card, Folder, Kind, Member};
use crate::grading::Examiner;
use crate::output::{gradescope_results, text};

/// The keys of an assignment that the autograder leaves out.
const LEFT_OUT: [&str; 5] = ["problems", "speed", "due", "late", "by_hand"];

/// Writes the autograder of the assignment file `path` to `out`. `runner` is the runner's source,
/// and `minutes` is Gradescope's limit for one submission.
pub fn write(course: &Course, runner: &Tree, path: &Path, minutes: u32, out: &Path) -> Result<()> {
    let assignment = Assignment::read(course, path)?;
    let whole: DocumentMut = assignment.text.parse()?;
    let mut tests_only = whole.clone();
    tests_only.retain(|key, _| !LEFT_OUT.contains(&key));
    let beside = path.parent().unwrap_or(path);
    let tested = Assignment::parse(course, tests_only.to_string(), beside)
        .context("the autograder gives points only for tests, and among those")?;
    crate::new_files::write_new(out, package::zip(course, runner, &tested, minutes)?)?;

    println!(
        "Wrote {}. Set the autograder's points to {}, and its timeout to {minutes} minutes.",
        out.display(),
        text::points(tested.rubric.points())
    );
    println!("It holds the solutions and any private tests, so keep it from students.");
    if !assignment.rubric.problems().is_empty() {
        let timed = assignment
            .rubric
            .parts
            .iter()
            .filter(|it| matches!(it.kind, Kind::Speed(_)));
        println!(
            "It leaves out the {} points for speed, since Gradescope's shared processors cannot \
             time fairly.\nFor those, export the submissions and run `minitorch grade`.",
            text::points(timed.map(|part| part.points).sum())
        );
    }
    if whole.contains_key("due") {
        println!(
            "It leaves out `due` and [late], so it takes no points off for late work.\n\
             Set the due date in Gradescope. For penalties, export the submissions and run \
             `minitorch grade`."
        );
    }
    if whole.contains_key("by_hand") {
        println!("It leaves out [by_hand]. Give those points with Gradescope's manual grading.");
    }
    Ok(())
}

/// Grades one submission in about `time` at most, and writes Gradescope's results to `out`.
pub fn autograde(
    course: &Course,
    path: &Path,
    submission: &Path,
    time: Duration,
    out: &Path,
) -> Result<()> {
    let deadline = Instant::now() + time;
    // Only the instructor sees what is printed.
    println!("The sandbox is {}.", Protection::for_grading()?);
    let assignment = Assignment::read(course, path)?;
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let folder = Folder::create(scratch.path())?;
    let member = Member {
        key: "student".to_owned(),
        submitted: true,
        ..Member::default()
    };
    let mut examiner = Examiner::new(assignment.course(course), &assignment, &folder);
    examiner.finish_by(deadline);
    let (record, _) = examiner.examine(&member.key, &Work::at(submission), &Monitor::visible()?)?;
    let card = Card::new(&assignment.rubric, &member, Some(record));
    let results = gradescope_results(&assignment.rubric, &card);
    disk::write(
        out,
        results.with_context(|| format!("ungraded: {}", card.reason))?,
    )
}
