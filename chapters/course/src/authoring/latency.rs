//! `minitorch dev latency`: how long a learner waits from a save to its verdict.

use std::time::Instant;

use anyhow::Result;

use super::{Scope, scratch};
use crate::course::Course;
use crate::verdict::{self, Monitor, report};
use crate::workspace::{Workspace, handout};

/// Saves each solution in turn into a real workspace. Returns `false` if a chapter does not pass.
pub fn run(course: &Course, scope: &Scope) -> Result<bool> {
    let chapters = scope.chapters(course)?;
    let (scratch, monitor) = (scope.scratch()?, Monitor::visible()?);
    let workspace = Workspace {
        course,
        root: &scratch.root.join("real"),
    };
    let mut tree = handout::starter(course)?;
    scratch::lay_out(&mut tree, workspace.root)?;

    monitor.println(format!(
        "{:24}{:>8}{:>8}",
        "Save to verdict", "median", "worst"
    ));
    for chapter in chapters {
        handout::solve(&mut tree, course.before(chapter))?;
        handout::open(&mut tree, chapter)?;
        tree.mirror(workspace.root)?;
        let mut verdict = verdict::judge(workspace, chapter, &monitor)?;
        let mut seconds = Vec::new();
        for exercise in &chapter.exercises {
            handout::put(&mut tree, exercise, &exercise.solution)?;
            tree.mirror(workspace.root)?;
            let saved = Instant::now();
            verdict = verdict::judge(workspace, chapter, &monitor)?;
            seconds.push(saved.elapsed().as_secs_f64());
        }
        if !verdict.passed() {
            monitor.println(report::render(workspace, &verdict)?);
            return Ok(false);
        }
        seconds.sort_by(f64::total_cmp);
        let (median, worst) = (seconds[seconds.len() / 2], seconds[seconds.len() - 1]);
        monitor.println(format!(
            "{:24}{median:>6.1} s{worst:>6.1} s",
            chapter.folder()
        ));
    }
    Ok(true)
}
