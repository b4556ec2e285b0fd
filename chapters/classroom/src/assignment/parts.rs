//! From the tables of an assignment file to a list of parts.
//!
//! A chapter's points are shared equally by those of its exercises, or of its problems, that have no
//! entry of their own. Optional ones get no share.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use minitorch_coursework::course::Course;
use minitorch_coursework::course::hunt::Hunt;
use minitorch_grader::problem::{self, Problem};

use super::file::{File, Speed};
use crate::class::adjustments::CHANGES;
use crate::class::{Kind, Part, Thresholds};
use crate::output::text::one_line;

const MAX_POINTS: f64 = 1e6;

/// Points by id.
type Points<'a> = BTreeMap<&'a str, f64>;

/// The edition of `course` with the bugs of the assigned hunts, if any are assigned.
pub fn edition(course: &Course, file: &File) -> Result<Option<Course>> {
    if file.hunts.is_empty() {
        return Ok(None);
    }
    ensure!(
        file.chapters.is_empty() && file.exercises.is_empty() && file.problems.is_empty(),
        "a bug hunt needs a library that is otherwise finished, so [hunts] cannot go with \
         [chapters], [exercises] or [problems].\nMake the hunts an assignment of their own."
    );
    let mut hunts: Vec<&Hunt> = Vec::new();
    for name in file.hunts.keys() {
        let hunt = course
            .hunt(name)
            .with_context(|| format!("hunts.\"{name}\""))?;
        ensure!(
            hunts.iter().all(|it| it.name != hunt.name),
            "hunts.\"{name}\": {} is there twice. Delete one.",
            hunt.name
        );
        hunts.push(hunt);
    }
    course.with_hunts(&hunts).map(Some)
}

/// `course` is the [`edition`], if the assignment has one.
pub fn of(course: &Course, file: &File) -> Result<Vec<Part>> {
    let exercises = exercises(course, file)?;
    let mut parts = Vec::new();
    for id in course.exercises().map(|(_, exercise)| &exercise.id) {
        let part = |&points| Part {
            id: id.clone(),
            points,
            kind: Kind::Exercise,
        };
        parts.extend(exercises.get(id.as_str()).map(part));
    }
    ensure!(
        !parts.is_empty(),
        "no exercise is assigned. Name a chapter under [chapters], like `{} = 100`.",
        course.chapters[0].id
    );
    if let Some(private) = &file.private_tests {
        let points = checked(private.points).context("private_tests.points")?;
        parts.push(Part {
            id: "private".to_owned(),
            points,
            kind: Kind::Private,
        });
    }
    for name in file.speed.exceptions.keys() {
        problem::select(name).with_context(|| format!("speed.for.\"{name}\""))?;
    }
    let problems = problems(course, file, &exercises)?;
    for problem in problem::ALL {
        if let Some(&points) = problems.get(problem.id) {
            let kind = Kind::Speed(thresholds(&file.speed, problem)?);
            parts.push(Part {
                id: problem.id.to_owned(),
                points,
                kind,
            });
        }
    }
    for (name, &points) in &file.by_hand {
        let points = checked(points).with_context(|| format!("by_hand.\"{name}\""))?;
        let id = one_line(name);
        let mut labels = parts
            .iter()
            .map(Part::label)
            .chain(CHANGES.map(str::to_owned));
        ensure!(
            !id.is_empty() && labels.all(|label| label.to_lowercase() != id.to_lowercase()),
            "by_hand.\"{name}\": that name already means something else. Choose another."
        );
        parts.push(Part {
            id,
            points,
            kind: Kind::ByHand,
        });
    }
    Ok(parts)
}

fn exercises<'a>(course: &'a Course, file: &File) -> Result<Points<'a>> {
    let mut assigned = Points::new();
    for (name, &points) in &file.hunts {
        let (_, found) = course.select(&course.hunt(name)?.id())?;
        let points = checked(points).with_context(|| format!("hunts.\"{name}\""))?;
        assigned.insert(&found[0].id, points);
    }
    for (name, &points) in &file.exercises {
        let mut assign = || {
            let (_, found) = course.select(name)?;
            ensure!(
                course.chapter(name).is_err(),
                "that is a chapter. Move it to [chapters]."
            );
            let is_new = assigned.insert(&found[0].id, checked(points)?).is_none();
            ensure!(is_new, "{} is there twice. Delete one.", found[0].id);
            Ok(())
        };
        assign().with_context(|| format!("exercises.\"{name}\""))?;
    }
    for (name, &points) in &file.chapters {
        let mut assign = || {
            ensure!(
                course.exercise(name).is_none(),
                "that is an exercise. Move it to [exercises]."
            );
            let exercises = course.chapter(name)?.exercises_at(file.depth);
            share(
                &mut assigned,
                points,
                exercises.map(|it| (it.id.as_str(), it.optional)).collect(),
            )
        };
        assign().with_context(|| format!("chapters.{name}"))?;
    }
    Ok(assigned)
}

fn problems(course: &Course, file: &File, exercises: &Points) -> Result<Points<'static>> {
    let is_optional = |id: &&str| course.exercise(id).is_some_and(|(_, it)| it.optional);
    let mut assigned = Points::new();
    let (single, chapters): (Vec<_>, Vec<_>) =
        file.problems.iter().partition(|it| it.0.contains('/'));
    for (name, &points) in single.into_iter().chain(chapters) {
        let mut assign = || {
            let mut found = problem::select(course.chapter(name).map_or(name, |it| &it.id))?;
            let needed = found[0].exercises.join(", ");
            found.retain(|it| it.exercises.iter().any(|id| exercises.contains_key(id)));
            ensure!(
                !found.is_empty(),
                "none of the exercises that it times is assigned, so it would time the reference.\n\
                 Assign one, such as {needed}, or delete the line."
            );
            let found = found
                .iter()
                .map(|it| (it.id, it.exercises.iter().any(is_optional)));
            share(&mut assigned, points, found.collect())
        };
        assign().with_context(|| format!("problems.\"{name}\""))?;
    }
    Ok(assigned)
}

/// Shares `points` among `members`, given as id and whether it is optional.
fn share<'a>(
    assigned: &mut Points<'a>,
    points: f64,
    mut members: Vec<(&'a str, bool)>,
) -> Result<()> {
    let points = checked(points)?;
    let all_are_optional = members.iter().all(|&(_, is_optional)| is_optional);
    let has_share = |is_optional: bool| all_are_optional || !is_optional;
    members.retain(|(id, _)| !assigned.contains_key(id));
    let sharers = members
        .iter()
        .filter(|&&(_, is_optional)| has_share(is_optional))
        .count();
    ensure!(
        sharers > 0 || points == 0.0,
        "all that would share these points have their own already. Delete the line."
    );
    for (id, is_optional) in members {
        assigned.insert(
            id,
            if has_share(is_optional) {
                points / sharers as f64
            } else {
                0.0
            },
        );
    }
    Ok(())
}

fn checked(points: f64) -> Result<f64> {
    ensure!(
        (0.0..=MAX_POINTS).contains(&points),
        "give points from 0 to {MAX_POINTS}, not {points}."
    );
    Ok(points)
}

fn thresholds(speed: &Speed, problem: &Problem) -> Result<Thresholds> {
    let exceptions = [problem.id, problem.chapter].map(|name| speed.exceptions.get(name));
    let exceptions = || exceptions.iter().flatten();
    let within = exceptions()
        .find_map(|it| it.full_marks_within)
        .or(speed.full_marks_within);
    let beyond = exceptions()
        .find_map(|it| it.no_marks_beyond)
        .or(speed.no_marks_beyond);
    let full_marks_within = within.unwrap_or(Thresholds::default().full_marks_within);
    let no_marks_beyond = beyond.unwrap_or(Thresholds::default().no_marks_beyond);
    ensure!(
        0.0 < full_marks_within
            && full_marks_within < no_marks_beyond
            && no_marks_beyond.is_finite(),
        "speed: for {}, full_marks_within is {full_marks_within} and no_marks_beyond is \
         {no_marks_beyond}.\nBoth are multiples of the reference's time. Make the first above 0, and \
         the second a greater number.",
        problem.id
    );
    Ok(Thresholds {
        full_marks_within,
        no_marks_beyond,
    })
}
