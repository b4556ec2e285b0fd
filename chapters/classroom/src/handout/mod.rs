//! What students are given for an assignment: a starter, a runner and the book.

mod commands;
mod edition;
mod page;
mod runner;
mod solved;
mod workflow;

use std::path::Path;

use anyhow::{Result, ensure};
use minitorch_coursework::book;
use minitorch_coursework::course::{Chapter, Course, Exercise, Tree, is_plain_name};
use minitorch_coursework::workspace::{Start, Workspace, settle_lock_file};
use minitorch_grader::problem;
pub(crate) use runner::runner_crates;
pub use solved::Groundwork;

use crate::assignment::Assignment;
use crate::class::{Kind, Rubric};

/// An assignment, as its students see it.
struct Handout<'a> {
    course: &'a Course,
    rubric: &'a Rubric,
    /// The assigned exercises, in the course's order.
    tasks: Vec<Task<'a>>,
    groundwork: Groundwork<'a>,
}

/// An assigned exercise.
struct Task<'a> {
    chapter: &'a Chapter,
    exercise: &'a Exercise,
    points: f64,
    /// Whether any points depend on it: its own, or those for the speed of a kernel that it is in.
    counts: bool,
}

/// Writes the handout into `out`. `repository` is the source of this runner.
pub fn write(
    course: &Course,
    repository: &Tree,
    assignment: &Assignment,
    out: &Path,
) -> Result<()> {
    crate::new_files::require_empty(out)?;
    let handout = Handout::new(assignment.course(course), assignment)?;
    // All three folders are made from the edition, so none can hold more than it does.
    let edition = edition::of(&handout, &assignment.private_tests)?;
    let site = book::render(&edition.sources)?;
    let source = runner::source(repository, &edition)?;

    let [starter, runner, book] = ["starter", runner::FOLDER, "book"].map(|name| out.join(name));
    Workspace::create(&edition, &starter, &Start::usual(&edition))?;
    source.write(&runner)?;
    settle_lock_file(&runner);
    site.write(&book)?;

    println!(
        "Wrote the git repository {}, which needs only cargo.",
        starter.display()
    );
    println!(
        "Wrote the source of the class's runner to {}.",
        runner.display()
    );
    println!(
        "Wrote the book to {}: open its index.html, or serve it.",
        book.display()
    );
    for exercise in &handout.groundwork.withheld {
        println!(
            "{} is not assigned, but stays unsolved: its solution would give away {}.",
            exercise.id,
            handout.given_away_by(exercise).join(" and ")
        );
    }
    println!("Give students all three. ASSIGNMENT.md, in the starter, tells them what to do.");
    Ok(())
}

/// At the first assigned chapter. The chapters after the last one stay unsolved, since they may be
/// the next assignment.
pub fn start<'a>(course: &'a Course, assignment: &Assignment) -> Start<'a> {
    let assigned: Vec<_> = assignment
        .exercises(course)
        .into_iter()
        .map(|it| it.0)
        .collect();
    let earlier = course.before(assigned[assigned.len() - 1]).iter();
    let filled = earlier.filter(|chapter| assigned.iter().all(|it| it.id != chapter.id));
    Start {
        filled: filled.collect(),
        ..Start::at(course, assigned[0])
    }
}

impl<'a> Handout<'a> {
    fn new(course: &'a Course, assignment: &'a Assignment) -> Result<Self> {
        let rubric = &assignment.rubric;
        let paid = rubric.parts.iter().filter(|part| part.points > 0.0);
        let timed: Vec<_> = paid.filter_map(|part| part.problem()).collect();

        let mut tasks = Vec::new();
        for part in rubric
            .parts
            .iter()
            .filter(|part| part.kind == Kind::Exercise)
        {
            let Some((chapter, exercise)) = course.exercise(&part.id) else {
                continue;
            };
            // These names go into shell commands.
            ensure!(
                is_plain_name(&chapter.id) && is_plain_name(exercise.name()),
                "rename the exercise `{}`: each half of its id must be a letter, then only a-z, \
                 0-9 and `-`.",
                exercise.id
            );
            let is_timed = timed
                .iter()
                .any(|it| it.exercises.contains(&exercise.id.as_str()));
            let counts = part.points > 0.0 || is_timed;
            tasks.push(Task {
                chapter,
                exercise,
                points: part.points,
                counts,
            });
        }
        if !tasks.iter().any(|task| task.counts) {
            // All the points are for private tests or are given by hand, and rest on this work.
            let all_are_optional = tasks.iter().all(|task| task.exercise.optional);
            for task in &mut tasks {
                task.counts = all_are_optional || !task.exercise.optional;
            }
        }

        let handout = Self {
            course,
            rubric,
            tasks,
            groundwork: Groundwork::of(course, rubric),
        };
        handout.require_solvable()?;
        Ok(handout)
    }

    /// No student could test a kernel that calls an exercise which is neither assigned nor solved.
    fn require_solvable(&self) -> Result<()> {
        let kernels = problem::ALL
            .iter()
            .filter(|kernel| self.is_assigned(kernel.id));
        for kernel in kernels {
            for withheld in &self.groundwork.withheld {
                ensure!(
                    !kernel.exercises.contains(&withheld.id.as_str()),
                    "{} calls {id}, whose solution cannot be handed out: it would give away {}.\n\
                     Assign {id} too, with a line such as `\"{id}\" = 10` under [exercises].",
                    kernel.id,
                    self.given_away_by(withheld).join(" and "),
                    id = withheld.id
                );
            }
        }
        Ok(())
    }

    fn is_assigned(&self, id: &str) -> bool {
        self.tasks.iter().any(|task| task.exercise.id == id)
    }

    /// The assigned exercises that the solution of `exercise` would give away.
    fn given_away_by(&self, exercise: &'a Exercise) -> Vec<&'a str> {
        exercise
            .gives_away
            .iter()
            .map(String::as_str)
            .filter(|id| self.is_assigned(id))
            .collect()
    }
}
