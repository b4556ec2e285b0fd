//! Which solutions a starter holds. A student's build holds the same ones, and no others.

use anyhow::Result;
use minitorch_coursework::course::{Course, Depth, Exercise, Kind, Tree};
use minitorch_coursework::workspace::handout;

use crate::class::Rubric;

/// The exercises that are not assigned, but that the assigned work may stand on.
pub struct Groundwork<'a> {
    /// These are handed out solved.
    pub solved: Vec<&'a Exercise>,
    /// These stay unsolved, because their solution would pass for an assigned exercise's.
    pub withheld: Vec<&'a Exercise>,
}

impl<'a> Groundwork<'a> {
    pub fn of(course: &'a Course, rubric: &Rubric) -> Self {
        let assigned: Vec<_> = rubric.exercises().collect();
        let problems = rubric.problems();
        let all: Vec<_> = course.exercises().collect();
        let last = all
            .iter()
            .rposition(|(_, it)| assigned.contains(&it.id.as_str()))
            .unwrap_or(0);

        let is_build = |it: &Exercise| it.depth == Depth::Build && it.kind != Kind::Project;
        let mut set = all
            .iter()
            .filter(|(_, it)| assigned.contains(&it.id.as_str()));
        let is_guided = !set.any(|(_, it)| is_build(it));

        let mut groundwork = Self {
            solved: Vec::new(),
            withheld: Vec::new(),
        };
        for (index, &(chapter, exercise)) in all.iter().enumerate() {
            let id = exercise.id.as_str();
            let is_begun = chapter
                .exercises
                .iter()
                .any(|it| assigned.contains(&it.id.as_str()));
            // Later exercises may be the next assignment.
            let is_behind = index < last && !(is_begun && exercise.optional);
            let is_timed = problems
                .iter()
                .any(|problem| problem.exercises.contains(&id));
            let is_provided = is_guided && is_begun && is_build(exercise);
            let is_needed =
                exercise.kind != Kind::Project && (is_behind || is_timed || is_provided);
            if assigned.contains(&id) || !is_needed {
                continue;
            }
            if exercise
                .gives_away
                .iter()
                .any(|other| assigned.contains(&other.as_str()))
            {
                groundwork.withheld.push(exercise);
            } else {
                groundwork.solved.push(exercise);
            }
        }
        groundwork
    }

    /// Puts the solutions that are handed out into `tree`.
    pub fn fill(&self, tree: &mut Tree) -> Result<()> {
        self.solved
            .iter()
            .try_for_each(|it| handout::put(tree, it, &it.solution))
    }
}
