//! `minitorch dev mutants`: whether a chapter's tests notice small changes to its Rust solutions.
//!
//! The mutants become further positions of the exercises' [`Switches`], so that most share one build.

mod proposals;
mod viable;

use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

use super::claims::Claims;
use super::findings::Findings;
use super::switches::Switches;
use super::trials::Trials;
use super::wrong::Wrong;
use super::{Scope, scratch};
use crate::course::{Chapter, Course};
use crate::verdict::Monitor;

/// The share of the mutants that compile which the tests must catch.
const LEAST_CAUGHT: f64 = 0.95;

/// Returns `false` if too many mutants survive.
pub fn run(course: &Course, scope: &Scope) -> Result<bool> {
    let chapters = scope.chapters(course)?;
    let Some(&last) = chapters.last() else {
        return Ok(true);
    };
    let (scratch, monitor) = (scope.scratch()?, Monitor::visible()?);
    let root = scratch.root.join("switched");
    let mut mutants = proposals::list(course, &chapters, &scratch.root.join("real"))?;
    viable::retain(&mut mutants, course, &chapters, &root, &monitor)?;

    let mut switches = Switches::new(course, last, &mutants)?;
    scratch::lay_out(&mut switches.tree, &root)?;
    let findings = Findings::new(&monitor);
    let mut trials = Trials::new(course, &switches, &root, &findings, false);
    let (mut caught, mut viable) = (0, 0);
    for chapter in chapters {
        let mut claims = Claims::new(&switches);
        claims.finished(chapter, slice::from_ref(chapter), &[]);
        trials.settle(claims.all)?;
        ensure!(
            findings.count() == 0,
            "the reference fails. Run `minitorch dev check` first."
        );

        let (own_caught, own_viable) = hunt(chapter, &mutants, &switches, &mut trials, &monitor)?;
        monitor.println(format!(
            "{}: caught {own_caught} of {own_viable}",
            chapter.folder()
        ));
        caught += own_caught;
        viable += own_viable;
    }
    monitor.println(format!(
        "\nCaught {caught} of the {viable} mutants that compile."
    ));
    Ok(caught as f64 >= LEAST_CAUGHT * viable as f64)
}

/// Names the survivors in `chapter`. Returns how many of its mutants are caught, and how many compile.
fn hunt(
    chapter: &Chapter,
    mutants: &[Wrong],
    switches: &Switches,
    trials: &mut Trials,
    monitor: &Monitor,
) -> Result<(usize, usize)> {
    let solved = switches.solved(chapter);
    let mut cases = Vec::new();
    for exercise in &chapter.exercises {
        let own = mutants
            .iter()
            .filter(|it| it.exercise.id == exercise.id)
            .enumerate();
        let setting = |mutant: &Wrong| switches.with(&solved, exercise, mutant.code.as_deref());
        cases.extend(own.map(|(turn, mutant)| (turn, mutant, setting(mutant))));
    }
    // One exercise's mutants queue for the same tests, so the exercises take turns.
    cases.sort_by_key(|&(turn, ..)| turn);

    let (caught, mut viable) = (AtomicUsize::new(0), 0);
    while let Some((.., first)) = cases.first() {
        let on_disk = switches.on_disk(first);
        let batch: Vec<_> = cases
            .extract_if(.., |(.., setting)| setting.has(&on_disk))
            .collect();
        if !trials.build(&on_disk, &[chapter])?.is_empty() {
            continue;
        }
        viable += batch.len();
        trials.in_parallel(
            &batch,
            |(_, mutant, _)| &mutant.exercise.id,
            |(
                _,
                Wrong {
                    exercise, mistake, ..
                },
                setting,
            )| {
                match trials.any_fails(chapter, exercise, setting)? {
                    true => _ = caught.fetch_add(1, Ordering::Relaxed),
                    false => monitor.println(format!("survived: {}: {mistake}", exercise.id)),
                }
                Ok(())
            },
        )?;
    }
    Ok((caught.into_inner(), viable))
}
