//! `minitorch dev check`: proving a course sound.
//!
//! After [`lint`] has read the sources, two workspaces are tried side by side: [`warnings`] has the
//! compiler check a learner's real one, and [`Trials`] runs the tests in one with [`Switches`].

use std::path::Path;
use std::time::Instant;
use std::{slice, thread};

use anyhow::Result;

use super::claims::Claims;
use super::findings::Findings;
use super::switches::Switches;
use super::trials::Trials;
use super::wrong::{self, Wrong};
use super::{Scope, census, lint, scratch, warnings};
use crate::course::{Chapter, Course, Depth};
use crate::verdict::{Cancelled, Monitor};

pub struct Options<'a> {
    pub scope: Scope<'a>,
    /// Leaves out the earlier chapters' tests, and the search for warnings.
    pub quick: bool,
    /// Only reads the sources.
    pub no_build: bool,
    /// Counts a skipped test as a problem, unless it needs a GPU.
    pub deny_skips: bool,
}

/// Returns `false` if the course was found unsound.
pub fn run(course: &Course, options: &Options) -> Result<bool> {
    let chapters = options.scope.chapters(course)?;
    let mut problems = lint::chapters(course, &chapters)?;
    let wrong = wrong::load(course, &chapters, &mut problems);
    if options.scope.is_whole_course() {
        problems.extend(lint::strays(course)?);
        problems.extend(lint::book(course));
    }
    problems
        .iter()
        .for_each(|problem| println!("problem: {problem}"));
    let mut count = problems.len();
    if !options.no_build {
        count += build(course, &chapters, &wrong, options)?;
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
    options: &Options,
) -> Result<usize> {
    let (scratch, monitor) = (options.scope.scratch()?, Monitor::visible()?);
    let findings = Findings::new(&monitor);
    let (real, switched) = (scratch.root.join("real"), scratch.root.join("switched"));
    let stop_the_other = |_: &anyhow::Error| monitor.cancel();
    let (compiled, tested) = thread::scope(|scope| {
        let compiled = scope.spawn(|| match options.quick {
            true => Ok(()),
            false => {
                warnings::prove(course, chapters, &real, &findings).inspect_err(stop_the_other)
            }
        });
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
