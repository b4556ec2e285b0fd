//! One run of `minitorch grade`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use minitorch_coursework::course::Course;
use minitorch_coursework::verdict::Monitor;
use minitorch_process::sandbox::Protection;

use super::enrolment::enrol;
use super::summary::{self, Progress};
use super::timing::Timekeeper;
use super::{Examiner, stop_if_interrupted};
use crate::assignment::Assignment;
use crate::class::adjustments::{self, Adjustments};
use crate::class::{Card, Circumstances, Folder, Member, Register, Shard};
use crate::intake::{self, Class, Guide};
use crate::output::text::{one_line, points};
use crate::roster;

pub struct Request<'a> {
    pub submissions: &'a Path,
    pub roster: Option<&'a Path>,
    pub out: &'a Path,
    /// Where a shard finds the class's adjustments.
    pub adjustments: Option<&'a Path>,
    /// The students to grade afresh. With none, it is everyone whose work is new.
    pub students: &'a [String],
    pub build_only: bool,
    pub shard: Option<Shard>,
    pub anonymous: bool,
}

pub fn grade(course: &Course, assignment: &Assignment, request: &Request) -> Result<()> {
    let course = assignment.course(course);
    let rubric = &assignment.rubric;
    let own_file = request.out.join(adjustments::FILE);
    let adjustments = Adjustments::read(request.adjustments.unwrap_or(&own_file))?;
    let earlier = Folder::register_in(request.out)?;
    let roster = match request.roster {
        Some(path) => Some(roster::read(path)?),
        None => earlier.as_ref().and_then(|earlier| earlier.roster.clone()),
    };
    let guide = Guide {
        roster: roster.as_deref(),
        deadline: rubric.deadline,
        extensions: adjustments.extensions()?,
        uploads: adjustments.uploads(),
        assigned: assignment
            .exercises(course)
            .into_iter()
            .map(|(_, exercise)| exercise)
            .collect(),
    };
    let class = intake::collect(request.submissions, &guide)?;
    let chosen = chosen_keys(&class, request.students)?;
    require_apart(request.submissions, request.out)?;
    Protection::for_grading()?;

    let folder = Folder::create(request.out)?;
    let mut examiner = Examiner::new(course, assignment, &folder);
    let mut register = Register {
        rubric: rubric.clone(),
        plan: examiner.plan.clone(),
        members: class
            .entries
            .iter()
            .map(|entry| entry.member.clone())
            .collect(),
        notes: class.notes.clone(),
        shard: request.shard,
        anonymous: request.anonymous,
        given: examiner.given()?,
        roster: roster.clone(),
        ..Register::default()
    };
    let download = request.submissions.canonicalize()?.display().to_string();
    register
        .members
        .iter_mut()
        .for_each(|member| member.download.clone_from(&download));
    let works = enrol(&mut register, &folder, &class, &chosen, &guide)?;
    let rulings = adjustments.rulings(&register)?;
    examiner.accepted = rulings
        .values()
        .flat_map(|it| it.accepted.keys().cloned())
        .collect();
    examiner.is_afresh = !chosen.is_empty();
    // If this run is stopped, the marks of unchanged work are still in its results.
    for (key, work) in &works {
        if examiner.has_record_of(key, work)? {
            register.pending.remove(key);
        }
    }
    folder.set_register(&register)?;

    println!(
        "Grading \"{}\", out of {}.",
        one_line(&rubric.title),
        points(rubric.points())
    );
    let enrolled = register.clone();
    let mut teams = enrolled.teams();
    teams.retain(|team| team.iter().any(|member| works.contains_key(&member.key)));
    let (monitor, mut progress) = (Monitor::visible()?, Progress::new(teams.concat().len()));
    let mut timekeeper = Timekeeper::new(&folder, rubric);
    let history = folder.history()?;
    let mut grade_team = |team: &Vec<&Member>| {
        let work = team
            .iter()
            .find_map(|member| works.get(&member.key))
            .context("a team has work")?;
        let (mut record, mut is_new) = examiner.examine(&team[0].key, work, &monitor)?;
        if !request.build_only {
            monitor.say(format!("Timing {}", one_line(&team[0].student.name)));
            is_new |= timekeeper.complete(&team[0].key, &mut record)?;
        }
        for member in team {
            folder.set_record(&member.key, &record)?;
            register.pending.remove(&member.key);
            let circumstances = Circumstances::of(member, &rulings, &history);
            let card = Card::adjusted(rubric, member, Some(record.clone()), circumstances);
            monitor.println(progress.line(&card, std::mem::take(&mut is_new)));
        }
        folder.set_register(&register)?;
        stop_if_interrupted()
    };
    let graded = teams.iter().try_for_each(&mut grade_team);
    drop(monitor);
    if Monitor::is_interrupted() {
        summary::conclude(&folder, &register, &adjustments)?;
        eprintln!("Stopped. The files hold those who were reached, and the same command goes on.");
    }
    graded?;
    summary::conclude(&folder, &register, &adjustments)
}

/// The keys of the students called `names`, and of those who share their work.
fn chosen_keys(class: &Class, names: &[String]) -> Result<Vec<String>> {
    let mut keys = Vec::new();
    for name in names {
        let chosen = &class.find(name)?.member;
        let members = class.entries.iter().map(|entry| &entry.member);
        let team = members.filter(|it| it.key == chosen.key || it.shares_work_with(chosen));
        keys.extend(team.map(|member| member.key.clone()));
    }
    Ok(keys)
}

/// The next run would take results among the submissions for one more.
fn require_apart(submissions: &Path, out: &Path) -> Result<()> {
    let out = std::path::absolute(out)?;
    let existing = out
        .ancestors()
        .find_map(|folder| folder.canonicalize().ok());
    let submissions = submissions.canonicalize()?;
    ensure!(
        submissions.join("minitorch/src").is_dir()
            || existing.is_none_or(|folder| !folder.starts_with(&submissions)),
        "{} is among the submissions. Give `--out` a folder beside them.",
        out.display()
    );
    Ok(())
}
