//! What a student is told.

use super::text::{figure, one_line, plain, points, rate};
use crate::build::checked::Mark;
use crate::class::adjustments::SCORE;
use crate::class::card::Line;
use crate::class::{Card, Kind, Lateness, Rubric, Show, Status};

/// The whole of a student's feedback, as plain text.
pub fn letter(rubric: &Rubric, card: &Card) -> String {
    let score = match card.score() {
        Some(score) => format!("{} of {}", points(score), points(rubric.points())),
        None => "none yet".to_owned(),
    };
    let (title, name) = (one_line(&rubric.title), one_line(&card.member.student.name));
    let mut text = format!("Assignment: {title}\nStudent: {name}\nScore: {score}\n");
    if !card.member.group.is_empty() {
        text += &format!("Group: {}\n", one_line(&card.member.group));
    }
    if card.status == Status::Graded {
        text += &format!("On a leaderboard without names: {}\n", card.alias);
    }
    text + &body(rubric, card, &remarks(card), Line::earned)
}

/// The feedback on a group's work, without what is personal to one of its members.
pub fn shared_letter(rubric: &Rubric, card: &Card) -> String {
    let (title, group) = (one_line(&rubric.title), one_line(&card.member.group));
    let head =
        format!("Assignment: {title}\nGroup: {group}\nYour own score is in the gradebook.\n");
    head + &body(rubric, card, &on_the_work(card), |line| {
        Some(line.share? * line.part.points)
    })
}

fn body<'a>(
    rubric: &Rubric,
    card: &Card<'a>,
    remarks: &[String],
    earned: impl Fn(&Line<'a>) -> Option<f64>,
) -> String {
    let mut text: String = remarks
        .iter()
        .map(|paragraph| format!("\n{paragraph}\n"))
        .collect();
    // Work that is in doubt may be a classmate's.
    if card.examined.checked.tests.is_empty() || card.member.doubt.is_some() {
        return text;
    }
    text.push('\n');
    for line in &card.lines {
        let earned = earned(line).map_or("?".to_owned(), points);
        text += &format!(
            "{}: {earned} of {}\n",
            line.part.label(),
            points(line.part.points)
        );
        for row in told(rubric, card, line).lines() {
            text += format!("    {row}").trim_end();
            text.push('\n');
        }
    }
    text
}

/// Paragraphs on the submission as a whole. The instructor's reasons are not among them.
pub fn remarks(card: &Card) -> Vec<String> {
    let mut remarks = on_the_work(card);
    if card.rulings.value(SCORE).is_some() {
        remarks.push("Your instructor has set this score.".to_owned());
    } else if let Lateness::Late { days, percent } = card.lateness {
        let days = if days == 1 {
            "1 day".to_owned()
        } else {
            format!("{days} days")
        };
        remarks.push(format!(
            "It is {days} late, which takes {}% off the {} points earned.",
            points(percent),
            points(card.earned())
        ));
    } else if card.is_late() {
        remarks.push("It is marked as late.".to_owned());
    }
    remarks
}

fn on_the_work(card: &Card) -> Vec<String> {
    let reason = card.reason.trim_end();
    let status = match card.status {
        Status::Graded => None,
        Status::CompileError => Some(format!("Your work did not compile.\n\n{reason}")),
        Status::Missing => Some("No submission was found for you.".to_owned()),
        Status::Held => Some(format!(
            "It has no score until your instructor has looked at this, or you hand it in without:\n{reason}"
        )),
        Status::Refused => Some(format!("It has no score, because it was refused: {reason}")),
        // The reason may name a classmate, or quote a private test.
        Status::Ungraded => Some("It has no score yet. Your instructor knows why.".to_owned()),
    };
    let notes = card
        .notes()
        .into_iter()
        .filter(|_| card.member.doubt.is_none());
    let notes = notes.map(|note| format!("Note: {}", note.trim_end()));
    status
        .into_iter()
        .chain(notes)
        .map(|paragraph| plain(&paragraph))
        .collect()
}

/// As much of [`detail`] as the student may know.
pub(super) fn told(rubric: &Rubric, card: &Card, line: &Line) -> String {
    let tests = card
        .examined
        .checked
        .tests
        .iter()
        .filter(|test| line.part.covers(test));
    let failed = tests.filter(|test| test.mark == Mark::Failed);
    match (line.part.kind, rubric.show) {
        _ if line.share.is_none() => String::new(),
        (Kind::Private, Show::Points) => String::new(),
        (Kind::Private, Show::Names) => {
            failed.map(|test| format!("{} failed\n", test.id)).collect()
        }
        _ => detail(line),
    }
}

/// Why a part earned what it did.
pub(super) fn detail(line: &Line) -> String {
    let (Some(timing), Kind::Speed(thresholds)) = (line.timing(), line.part.kind) else {
        return plain(line.message.trim_end());
    };
    let (rate, unit) = rate(timing);
    let hardware = line
        .trial
        .as_ref()
        .and_then(|trial| trial.hardware.as_ref());
    let mut text = format!(
        "{} ms ± {:.1}%, or {} {unit}{}.\n\
         That is {} times the reference's time. Full marks are within {}, and none beyond {}.",
        figure(timing.student.seconds * 1e3),
        timing.student.noise * 100.0,
        figure(rate),
        hardware
            .map(|hardware| format!(", on {}", hardware.name))
            .unwrap_or_default(),
        figure(timing.speedup().recip()),
        thresholds.full_marks_within,
        thresholds.no_marks_beyond,
    );
    text.extend(timing.flags.iter().map(|flag| format!("\nNote: {flag}.")));
    text
}
