//! `minitorch dev check`: proving a course sound.
//!
//! After [`lint`] has read the sources, two workspaces are tried side by side: [`warnings`] has the
//! compiler check a learner's real one, and [`Trials`] runs the tests in one with [`Switches`].
//! The [`hunts`] follow the first of these, in a workspace of their own.

use std::path::Path;
use std::time::Instant;
use std::{slice, thread};

use anyhow::Result;

use super::claims::Claims;
use super::findings::Findings;
use super::switches::Switches;
use super::trials::Trials;
use super::wrong::{self, Wrong};
use super::{Scope, census, hunts, lint, scratch, warnings};
use crate::course::hunt::Hunt;
use crate::course::{Chapter, Course, Depth};
use crate::verdict::{Cancelled, Monitor};

pub struct Options<'a> {
    pub scope: Scope<'a>,
    /// Leaves out the earlier chapters' tests, and the search for warnings.
    pub quick: bool,
    /// Only reads the sources.
    pub no_build: bool,
    /// Only tries the bug hunts. Without it, they are tried only with the whole course.
    pub only_hunts: bool,
    /// Counts a skipped test as a problem, unless it needs a GPU.
    pub deny_skips: bool,
}

/// Returns `false` if the course was found unsound.
pub fn run(course: &Course, options: &Options) -> Result<bool> {
    let chapters = options.scope.chapters(course)?;
    let mut problems = lint::chapters(course, &chapters)?;
    let wrong = wrong::load(course, &chapters, &mut problems);
    let hunts = chapters.iter().flat_map(|it| course.hunts_after(it));
    let mut hunts: Vec<_> = hunts.collect();
    if options.scope.is_whole_course() {
        // One that names no chapter must be reported too.
        hunts = course.hunts.iter().collect();
        problems.extend(lint::strays(course)?);
        problems.extend(lint::book(course));
    }
    let unsound_hunts = hunts::lint(course, &hunts);
    if !unsound_hunts.is_empty() {
        hunts.clear();
    }
    problems.extend(unsound_hunts);
    problems
        .iter()
        .for_each(|problem| println!("problem: {problem}"));
    let mut count = problems.len();
    if !options.no_build {
        let chapters = if options.only_hunts {
            &[]
        } else {
            &chapters[..]
        };
        let tries_hunts = options.only_hunts || options.scope.is_whole_course();
        let hunts = if tries_hunts { &hunts[..] } else { &[] };
        count += build(course, chapters, &wrong, hunts, options)?;
    }
    println!("\n{}", census::lines_written(&chapters));
    println!("\n{}", wrong::census(&chapters, &wrong));
    match count {
        0 => println!(
            "\nNo problems in {} of {} chapters.",
            chapters.len(),
            course.chapters.len()
        ),
        count => println!("\nProblems found: {count}. Each is marked `problem:` above."),
    }
    Ok(count == 0)
}

/// Proves all that needs a compiler, and returns how many problems it printed.
fn build(
    course: &Course,
    chapters: &[&Chapter],
    wrong: &[Wrong],
    hunts: &[&Hunt],
    options: &Options,
) -> Result<usize> {
    let (scratch, monitor) = (options.scope.scratch()?, Monitor::visible()?);
    let findings = Findings::new(&monitor);
    let (real, switched) = (scratch.root.join("real"), scratch.root.join("switched"));
    let stop_the_other = |_: &anyhow::Error| monitor.cancel();
    let prove_on_real_builds = || {
        if !options.quick && !options.only_hunts {
            warnings::prove(course, chapters, &real, &findings)?;
        }
        let root = scratch.root.join("hunts");
        hunts::prove(course, hunts, options.quick, &root, &findings)
    };
    let (compiled, tested) = thread::scope(|scope| {
        let compiled = scope.spawn(|| prove_on_real_builds().inspect_err(stop_the_other));
        let tested = test(course, chapters, wrong, options, &switched, &findings);
        let tested = tested.inspect_err(stop_the_other);
        (
            compiled
                .join()
                .expect("the search for warnings does not panic"),
            tested,
        )
    });
    match tested {
        Err(error) if error.is::<Cancelled>() => compiled.and(Err(error)),
        tested => tested.and(compiled).map(|()| findings.count()),
    }
}

fn test(
    course: &Course,
    chapters: &[&Chapter],
    wrong: &[Wrong],
    options: &Options,
    root: &Path,
    findings: &Findings,
) -> Result<()> {
    let Some(&last) = chapters.last() else {
        return Ok(());
    };
    let mut switches = Switches::new(course, last, wrong)?;
    scratch::lay_out(&mut switches.tree, root)?;
    let mut trials = Trials::new(course, &switches, root, findings, options.deny_skips);
    for &chapter in chapters {
        let (started, mut claims) = (Instant::now(), Claims::new(&switches));
        let earlier = if options.quick {
            &[]
        } else {
            course.before(chapter)
        };
        for depth in [Depth::Guided, Depth::Build] {
            claims.solved_in_order(chapter, earlier, depth);
        }
        if chapter.id == last.id {
            let unlocked = &course.chapters[..=course.before(last).len()];
            let exercises = unlocked.iter().flat_map(|it| &it.exercises);
            let optional: Vec<_> = exercises.filter(|it| it.optional).collect();
            let judged = if options.quick {
                slice::from_ref(last)
            } else {
                unlocked
            };
            claims.finished(last, judged, &optional);
        }
        claims.mistakes_are_caught(chapter, wrong);
        trials.settle(claims.all)?;
        let seconds = started.elapsed().as_secs();
        findings
            .monitor
            .println(format!("Tested {} in {seconds} s", chapter.folder()));
    }
    Ok(())
}
