//! Finding on the roster whose each hand-in is. A match is exact, or else it is a question.

mod plain;
mod prefix;
mod service;

use std::collections::BTreeMap;

use super::downloads::Source;
use super::survey::HandIn;
use crate::roster::matching::same_ideographs;
use crate::student::{Student, plain_words};

/// Whose the work of one sender is. Students are places on the roster.
#[derive(Default)]
pub struct Finding {
    pub owners: Vec<usize>,
    /// The group that the work is named after.
    pub group: String,
    pub question: Option<Question>,
}

/// Work that is, or is also, someone's whom we cannot name.
pub struct Question {
    /// Continues a sentence that begins with the work's path.
    pub cause: String,
    /// Those whom its name points to. It may be later than their other work.
    pub likely: Vec<usize>,
    /// Those whose it may be if they have no other work.
    pub possible: Vec<usize>,
    /// Whether it may be a team's, so that finding one owner does not rule out others.
    pub may_be_shared: bool,
}

impl Finding {
    fn student(index: usize) -> Self {
        Self {
            owners: vec![index],
            ..Self::default()
        }
    }

    fn unknown(question: Question) -> Self {
        Self {
            question: Some(question),
            ..Self::default()
        }
    }
}

pub struct Matcher<'a> {
    plain: plain::Names<'a>,
    services: service::Senders<'a>,
}

impl<'a> Matcher<'a> {
    pub fn new(roster: &'a [Student], hand_ins: &'a [HandIn]) -> Self {
        Self {
            plain: plain::Names::new(roster, hand_ins),
            services: service::Senders::new(roster, hand_ins),
        }
    }

    pub fn find(&self, hand_in: &HandIn, sender: &Student) -> Finding {
        match hand_in.label.source {
            Source::Plain => self.plain.find(hand_in, &sender.name),
            source => self.services.find(source, sender),
        }
    }

    /// Whether the roster's `lms_id`s are another system's, or another assignment's.
    pub fn has_foreign_ids(&self) -> bool {
        self.services.has_foreign_ids()
    }
}

fn places(roster: &[Student], fits: impl Fn(&Student) -> bool) -> Vec<usize> {
    (0..roster.len())
        .filter(|&index| fits(&roster[index]))
        .collect()
}

/// The roster's groups that have this name, once a service has taken out its punctuation.
fn groups_named(roster: &[Student], name: &str) -> Vec<Finding> {
    let letters = |text: &str| plain_words(&text.replace(|it: char| !it.is_alphanumeric(), ""));
    let wanted = letters(name).concat();
    let is_wanted = |group: &&str| {
        !wanted.is_empty() && letters(group).concat() == wanted && same_ideographs(group, name)
    };
    let mut groups: BTreeMap<String, Finding> = BTreeMap::new();
    for (index, student) in roster.iter().enumerate() {
        // Moodle's list of participants has all of a student's groups in one cell.
        let cell = student.listing.group.as_str();
        let mut theirs = [cell].into_iter().chain(cell.split(", "));
        if let Some(group) = theirs.find(is_wanted) {
            let finding = groups.entry(group.to_lowercase()).or_default();
            finding.group = group.to_owned();
            finding.owners.push(index);
        }
    }
    groups.into_values().collect()
}

/// The question of work whose name fits all of `likely`.
fn several(roster: &[Student], mut likely: Vec<usize>) -> Finding {
    likely.sort_unstable();
    likely.dedup();
    let names: Vec<_> = likely
        .iter()
        .map(|&index| roster[index].name.as_str())
        .collect();
    let cause = format!("may belong to {}", names.join(" or "));
    Finding::unknown(Question {
        cause,
        likely,
        possible: Vec::new(),
        may_be_shared: false,
    })
}
