//! Scoring one student. Whatever is in doubt leaves them with no score, and never with a 0.

use std::collections::BTreeMap;
use std::fmt;

use minitorch_grader::outcome::Flag;

use super::adjustments::{self, ACCEPT, DAYS_LATE, EXTENSION, Rulings, SCORE};
use super::lateness::{self, Lateness};
pub(crate) use super::line::Line;
use super::{Evidence, Examined, Kind, Member, Record, Rubric, deadline, history};

/// One student's results.
#[derive(Debug)]
pub struct Card<'a> {
    /// Whose they are.
    pub member: &'a Member,
    /// How far their work got.
    pub status: Status,
    /// Why, unless it was graded. It is for the instructor, and may name classmates or private tests.
    pub reason: String,
    /// What the instructor can do about that, if the reason does not say.
    pub remedy: String,
    pub lateness: Lateness,
    pub rulings: Rulings,
    /// Their marks so far, the oldest first.
    pub history: Vec<history::Entry>,
    /// A name for the leaderboard. It comes from their files, so no classmate can work it out.
    pub(crate) alias: String,
    /// A digest of their files.
    pub(crate) source: String,
    /// One for each part of the rubric.
    pub(crate) lines: Vec<Line<'a>>,
    pub(crate) examined: Examined,
    /// A remark for each classmate whose code is like theirs.
    pub(crate) alike: Vec<String>,
}

/// What bears on a student's mark, besides their record.
#[derive(Default)]
pub struct Circumstances {
    pub rulings: Rulings,
    /// Their own marks so far.
    pub history: Vec<history::Entry>,
    /// A reason to give no score that only the class as a whole shows.
    pub doubt: Option<&'static str>,
}

/// How far a student's work got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Every part that counts has its points.
    Graded,
    /// The same, but no exercise compiled.
    CompileError,
    /// There is none, and it scores 0.
    Missing,
    /// It has no score until the instructor has read its code.
    Held,
    /// It could not be read, and has no score.
    Refused,
    /// It has no score yet, for any other reason.
    Ungraded,
}

impl Circumstances {
    /// Picks what concerns `member` from the whole class's `rulings` and `history`.
    pub fn of(
        member: &Member,
        rulings: &BTreeMap<String, Rulings>,
        history: &[history::Entry],
    ) -> Self {
        Self {
            rulings: rulings.get(&member.key).cloned().unwrap_or_default(),
            history: history
                .iter()
                .filter(|entry| entry.key == member.key)
                .cloned()
                .collect(),
            doubt: None,
        }
    }
}

impl<'a> Card<'a> {
    /// Scores `record` as it stands.
    pub fn new(rubric: &'a Rubric, member: &'a Member, record: Option<Record>) -> Self {
        Self::adjusted(rubric, member, record, Circumstances::default())
    }

    /// Scores `record` in the light of all else that is known.
    pub fn adjusted(
        rubric: &'a Rubric,
        member: &'a Member,
        record: Option<Record>,
        Circumstances {
            rulings,
            history,
            doubt,
        }: Circumstances,
    ) -> Self {
        let record = record.filter(|_| member.submitted);
        let source = record
            .as_ref()
            .map(|it| it.source.clone())
            .unwrap_or_default();
        let mut card = Self {
            member,
            status: Status::Graded,
            reason: String::new(),
            remedy: String::new(),
            lateness: Lateness::of(member, record.as_ref(), rubric.deadline, &rulings, &history),
            rulings,
            history,
            alias: format!(
                "Student {}",
                source.chars().take(6).collect::<String>().to_uppercase()
            ),
            source,
            lines: Vec::new(),
            examined: Examined::default(),
            alike: Vec::new(),
        };
        let has_record = record.is_some();
        card.take_in(rubric, record.map(|record| record.evidence));
        let doubt = member.doubt.as_deref().or(doubt);
        for part in &rubric.parts {
            let mut line = match card.status {
                Status::Missing if doubt.is_none() => Line::new(part, Some(0.0), ""),
                _ if !card.examined.checked.errors.is_empty() && part.kind != Kind::ByHand => {
                    Line::new(part, Some(0.0), "")
                }
                _ if card.examined.was_built() => Line::judge(part, &card.examined),
                _ => Line::new(part, None, ""),
            };
            line.given = card.rulings.value(&part.label());
            card.lines.push(line);
        }
        if let Some(doubt) = doubt {
            card.set(Status::Ungraded, doubt);
        } else if card.status.has_score() {
            card.require_all_facts(rubric);
        }
        if card.rulings.value(SCORE).is_some() && !card.status.has_score() {
            card.set(Status::Graded, "");
        }
        if has_record {
            card.require_current_rulings(rubric);
        }
        card
    }

    /// A score that was set for one upload, or for having none, says nothing of the next.
    fn require_current_rulings(&mut self, rubric: &Rubric) {
        let is_by_hand = |name: &str| {
            rubric
                .parts
                .iter()
                .any(|it| it.kind == Kind::ByHand && it.id == name)
        };
        let of_the_work = self
            .rulings
            .numbers
            .iter()
            .filter(|(name, _)| *name != EXTENSION && !is_by_hand(name));
        let mut described = of_the_work.map(|(name, ruling)| ruling.describe(name));
        if let Some(stale) =
            described.find(|it| history::is_about_other_work(&self.history, it, &self.source))
        {
            self.set(
                Status::Ungraded,
                &format!("other work has come since you set {stale}"),
            );
            self.remedy = format!(
                "Delete that row of {}, or change its reason to keep it.",
                adjustments::FILE
            );
        }
    }

    fn take_in(&mut self, rubric: &Rubric, evidence: Option<Evidence>) {
        match evidence {
            _ if !self.member.submitted => {
                let end =
                    |it: &super::Deadline| it.due + it.grace + lateness::extension(&self.rulings);
                match rubric.deadline.filter(|it| deadline::now() < end(it)) {
                    Some(it) => self.set(
                        Status::Ungraded,
                        &format!("not due until {}", it.show(end(&it))),
                    ),
                    None => self.set(Status::Missing, "nothing was handed in"),
                }
            }
            None => self.set(Status::Ungraded, NOT_REACHED),
            Some(Evidence::Fault(reason)) => self.set(Status::Ungraded, &reason),
            Some(Evidence::Refused(reason)) => {
                self.set(Status::Refused, &reason);
                self.remedy = format!("Grade a new upload, or {}", self.row(SCORE, "POINTS"));
            }
            Some(Evidence::Examined(examined)) => {
                self.examined = examined;
                self.take_in_examined(rubric);
            }
        }
    }

    fn take_in_examined(&mut self, rubric: &Rubric) {
        let checked = &self.examined.checked;
        let code = Record::code_of(&self.source);
        if !checked.holds.is_empty() && !self.rulings.accepted.contains_key(&code) {
            self.set(Status::Held, &checked.holds.join("\n"));
            let (accept, score) = (self.row(ACCEPT, &code), self.row(SCORE, "POINTS"));
            self.remedy = format!("Read the code in report.html. Then {accept}, or {score}");
        } else if !self.examined.was_built() {
            self.set(Status::Ungraded, NOT_REACHED);
        } else if !checked.errors.is_empty() {
            self.set(Status::CompileError, &checked.errors.join("\n"));
        } else if rubric
            .exercises()
            .all(|id| checked.uncompiled.iter().any(|it| it == id))
        {
            self.set(Status::CompileError, "no exercise compiles");
        }
    }

    fn require_all_facts(&mut self, rubric: &Rubric) {
        let mut open = self
            .lines
            .iter()
            .filter(|it| it.earned().is_none() && it.part.points > 0.0);
        if let Some(Line { part, message, .. }) = open.next() {
            let part = *part;
            self.set(Status::Ungraded, &format!("{}: {message}", part.label()));
            if part.kind == Kind::ByHand {
                self.remedy = format!("To mark it, {}", self.row(&part.label(), "POINTS"));
            }
        } else if self.lateness == Lateness::Unknown
            && rubric.deadline.is_some_and(|it| it.has_penalty())
        {
            self.set(
                Status::Ungraded,
                "it is late, and nothing that came with it says by how much",
            );
            self.remedy = format!("Look that up, and {}", self.row(DAYS_LATE, "DAYS"));
        }
    }

    fn set(&mut self, status: Status, reason: &str) {
        self.status = status;
        self.reason = reason.to_owned();
        self.remedy.clear();
    }

    fn row(&self, change: &str, value: &str) -> String {
        format!(
            "add `{},{change},{value},REASON` to {}",
            self.member.key,
            adjustments::FILE
        )
    }

    /// Returns the points of all the parts, before any penalty or override.
    pub fn earned(&self) -> f64 {
        self.lines.iter().filter_map(Line::earned).sum()
    }

    /// Returns the mark for the gradebook, if there is one.
    pub fn score(&self) -> Option<f64> {
        let own = self.earned() * self.lateness.kept();
        self.status
            .has_score()
            .then(|| self.rulings.value(SCORE).unwrap_or(own))
    }

    pub fn is_late(&self) -> bool {
        self.lateness != Lateness::OnTime
    }

    /// Returns the exercises and the files that did not compile.
    pub fn uncompiled(&self) -> &[String] {
        &self.examined.checked.uncompiled
    }

    /// Returns what may mean that the work is not honest.
    pub fn integrity_flags(&self) -> Vec<String> {
        let Examined {
            like_reference,
            checked,
            ..
        } = &self.examined;
        let mut flags = checked.holds.clone();
        for (what, ids) in [
            ("like the reference", like_reference),
            ("uses another rung", &checked.barred),
        ] {
            flags.extend((!ids.is_empty()).then(|| format!("{what}: {}", ids.join(", "))));
        }
        flags.extend(self.alike.iter().cloned());
        for line in &self.lines {
            let of_time = line.timing().into_iter().flat_map(|timing| &timing.flags);
            let of_time = of_time.filter(|&&flag| flag != Flag::Noisy);
            flags.extend(of_time.map(|flag| format!("{}: {flag}", line.part.id)));
        }
        flags
    }

    /// Returns the problems whose times the machine may have disturbed.
    pub fn noise_flags(&self) -> Vec<String> {
        self.noisy_lines()
            .map(|line| line.part.id.clone())
            .collect()
    }

    /// Returns whether a noisy time cost points, which a quiet machine might give back.
    pub fn may_have_lost_to_noise(&self) -> bool {
        self.noisy_lines()
            .any(|line| line.earned().is_some_and(|it| it < line.part.points))
    }

    fn noisy_lines(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines
            .iter()
            .filter(|line| line.trial.as_ref().is_some_and(|it| it.is_noisy()))
    }

    /// Returns what was noticed in taking the work in and laying it over the course.
    pub(crate) fn notes(&self) -> Vec<String> {
        [&self.member.notes[..], &self.examined.checked.notes].concat()
    }
}

const NOT_REACHED: &str = "not reached yet: run `minitorch grade` on their work again";

impl Status {
    /// Every status, in the order of a summary.
    pub const ALL: [Self; 6] = [
        Self::Graded,
        Self::CompileError,
        Self::Missing,
        Self::Held,
        Self::Refused,
        Self::Ungraded,
    ];

    /// Returns whether work with this status goes into the gradebook.
    pub fn has_score(self) -> bool {
        matches!(self, Self::Graded | Self::CompileError | Self::Missing)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Graded => "graded",
            Self::CompileError => "compile-error",
            Self::Missing => "missing",
            Self::Held => "held",
            Self::Refused => "refused",
            Self::Ungraded => "ungraded",
        })
    }
}
