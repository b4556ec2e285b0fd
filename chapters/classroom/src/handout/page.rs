//! `ASSIGNMENT.md`: all that a student must know of an assignment and of how it is graded.

use std::collections::BTreeSet;

use super::{Handout, commands, runner, workflow};
use crate::class::{Kind, Part, Thresholds};
use crate::output::text::{one_line, points};

pub const FILE: &str = "ASSIGNMENT.md";

pub fn of(handout: &Handout) -> String {
    let sections = [
        format!("# {}\n", markdown(&handout.rubric.title)),
        deadline(handout),
        parts(handout),
        set_up(handout),
        testing(handout),
        what_is_taken(handout),
        rules(handout),
        unsolved(handout),
        include_str!("page/hand-in.md").to_owned(),
    ];
    let sections: Vec<_> = sections
        .into_iter()
        .filter(|section| !section.is_empty())
        .collect();
    sections.join("\n")
}

fn deadline(handout: &Handout) -> String {
    let Some(deadline) = handout.rubric.deadline else {
        return String::new();
    };
    let mut text = format!("**Due: {}.**", deadline.show(deadline.due));
    if deadline.grace > 0 {
        text += &format!(
            " Work that is at most {} minutes late is on time.",
            deadline.grace / 60
        );
    }
    if deadline.percent_per_day > 0.0 {
        text += &format!(
            "\nFor each day or part of a day that your work is late, you lose {}% of the points \
             that you earned.",
            deadline.percent_per_day
        );
    }
    match deadline.max_days {
        None => {}
        Some(0) => text += "\nLate work earns nothing.",
        Some(1) => text += "\nWork that is more than 1 day late earns nothing.",
        Some(days) => text += &format!("\nWork that is more than {days} days late earns nothing."),
    }
    text + "\n"
}

fn parts(handout: &Handout) -> String {
    let mut text = "## Points\n\n| Part | Points | To earn them |\n|---|--:|---|\n".to_owned();
    for part in &handout.rubric.parts {
        let label = markdown(&part.label());
        text += &format!(
            "| {label} | {} | {} |\n",
            points(part.points),
            rule(handout, part)
        );
    }
    text + &format!("| In all | {} | |\n", points(handout.rubric.points()))
}

fn rule(handout: &Handout, part: &Part) -> String {
    match part.kind {
        Kind::Exercise => {
            let task = handout
                .tasks
                .iter()
                .find(|task| task.exercise.id == part.id);
            match task.is_some_and(|task| task.counts) {
                true if part.points > 0.0 => "Pass all of its tests.".to_owned(),
                true => "Pass all of its tests, because other points depend on it.".to_owned(),
                false => "It is optional, and does not count.".to_owned(),
            }
        }
        Kind::Private => "Pass tests that you are not given. Each has an equal share.".to_owned(),
        Kind::Speed(_) if part.points == 0.0 => "It is timed, and does not count.".to_owned(),
        Kind::Speed(Thresholds {
            full_marks_within,
            no_marks_beyond,
        }) => format!(
            "A right kernel earns all within {full_marks_within} times the reference's time, and \
             none beyond {no_marks_beyond} times."
        ),
        Kind::ByHand => "Your instructor marks this by hand.".to_owned(),
    }
}

fn set_up(handout: &Handout) -> String {
    let earlier = if handout.course.is_for_hunting() {
        "Work there, and not in the workspace of an earlier assignment, because this library has the bugs.\n"
    } else {
        include_str!("page/earlier-workspace.md")
    };
    include_str!("page/set-up.md")
        .replace("INSTALL", &runner::install_command())
        .replace("EARLIER", earlier)
}

fn testing(handout: &Handout) -> String {
    let (counted, optional): (Vec<_>, Vec<_>) = handout.tasks.iter().partition(|task| task.counts);
    let block = |tasks| {
        format!(
            "```sh\n{}\n```\n",
            commands::testing(handout.course, tasks).join("\n")
        )
    };
    let mut text = format!(
        "## Test your work\n\n\
         `minitorch check` tests the assigned exercises, one chapter at a time. You can also use \
         cargo alone,\nin your workspace. Every command here passes when the exercises that count \
         are right:\n\n{}",
        block(&counted)
    );
    if !optional.is_empty() {
        text += &format!("\nTo test the optional exercises:\n\n{}", block(&optional));
    }
    text += "\nA test that prints `skipped` could not run on your machine, and proves nothing. \
             `minitorch doctor` says\nwhat to install.\n\n\
             On GitHub, each push runs the same tests. The score there is for those tests alone, \
             and is not your mark.\n";
    if workflow::counts_hundredths(handout) {
        text += "It is given in hundredths of a point.\n";
    }
    text
}

fn what_is_taken(handout: &Handout) -> String {
    let mut text = "## Which files are graded\n\n| Exercise | File |\n|---|---|\n".to_owned();
    for task in &handout.tasks {
        let exercise = task.exercise;
        let title = markdown(&exercise.title);
        text += &format!("| {}: {title} | `{}` |\n", exercise.id, exercise.file);
    }
    let rule = if handout.course.is_for_hunting() {
        include_str!("page/taken-for-hunts.md")
    } else {
        include_str!("page/taken.md")
    };
    text + "\n" + rule
}

fn rules(handout: &Handout) -> String {
    let mut text = include_str!("page/rules.md").to_owned();
    let mut rows = String::new();
    for exercise in handout.tasks.iter().map(|task| task.exercise) {
        let names: BTreeSet<_> = exercise
            .barred
            .iter()
            .map(|name| format!("`{name}`"))
            .collect();
        if !names.is_empty() {
            rows += &format!(
                "| {} | {} |\n",
                exercise.id,
                Vec::from_iter(names).join(", ")
            );
        }
    }
    if !rows.is_empty() {
        text += "\nEach rung of a ladder of kernels must do its own work. It may not call another \
                 rung or the library's\nkernel, and it fails if it does.\n\n\
                 | Exercise | May not use |\n|---|---|\n";
        text += &rows;
    }
    text
}

fn unsolved(handout: &Handout) -> String {
    let mut text = String::new();
    for exercise in &handout.groundwork.withheld {
        let given_away = handout.given_away_by(exercise).join(" and ");
        text += &format!(
            "- {}, because its solution would give away {given_away}.\n",
            exercise.id
        );
    }
    if text.is_empty() {
        return text;
    }
    format!(
        "## What is left unsolved\n\n\
         The exercises that come before yours are solved for you, except for those in this list. \
         They are not\nassigned, and you need not solve them.\n\n{text}"
    )
}

/// Returns `text` so that neither Markdown nor mdBook finds any markup in it.
fn markdown(text: &str) -> String {
    // A heading that began with `exercise:` would be taken for an exercise's marker.
    let is_marker = text.trim_start().starts_with("exercise:");
    let mut escaped = String::new();
    for letter in one_line(text).chars() {
        if "\\`*_{}[]<>#|&~$!".contains(letter) || (is_marker && letter == ':') {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
