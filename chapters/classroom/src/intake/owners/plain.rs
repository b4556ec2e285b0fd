//! Matching the names that people and GitHub Classroom give to folders and zips.

use super::prefix::Prefix;
use super::{Finding, Question, groups_named, places, several};
use crate::intake::downloads::Source;
use crate::intake::survey::HandIn;
use crate::roster::matching::{is_known_as, is_number, same_id, same_name};
use crate::student::Student;

pub struct Names<'a> {
    roster: &'a [Student],
    prefix: Prefix,
    has_github_logins: bool,
}

impl<'a> Names<'a> {
    pub fn new(roster: &'a [Student], hand_ins: &[HandIn]) -> Self {
        let mut names = Vec::new();
        for hand_in in hand_ins {
            if hand_in.label.source == Source::Plain && !hand_in.may_be_nobodys() {
                names.push(hand_in.label.senders[0].name.as_str());
            }
        }
        let is_known = |rest: &str| {
            let fits = |it: &Student| is_known_as(it, rest) || same_name(&it.name, rest);
            roster.iter().any(fits) || !groups_named(roster, rest).is_empty()
        };
        Self {
            roster,
            prefix: Prefix::of(&names, is_known),
            has_github_logins: roster.iter().any(|student| !student.github.is_empty()),
        }
    }

    pub fn find(&self, hand_in: &HandIn, name: &str) -> Finding {
        let owners = places(self.roster, |it| same_id(&it.listing.repository, name));
        if !owners.is_empty() {
            let groups = groups_named(self.roster, &self.roster[owners[0]].listing.group);
            let team = groups.into_iter().find(|group| group.owners == owners);
            return team.unwrap_or(Finding {
                owners,
                ..Finding::default()
            });
        }

        let mut found = self.exact(name, |it| {
            is_known_as(it, name) || same_name(&it.name, name)
        });
        let rest = self.prefix.strip(name);
        if let Some(rest) = &rest {
            let is_clone = hand_in.path.is_dir() || hand_in.shown.contains('/');
            found.extend(self.exact(rest, |student| self.owns_rest(student, rest, is_clone)));
        }
        found.dedup_by(|one, other| one.owners == other.owners);
        match found.len() {
            0 => Finding::unknown(self.question(name, rest.as_deref())),
            1 => found.remove(0),
            _ => several(
                self.roster,
                found.into_iter().flat_map(|it| it.owners).collect(),
            ),
        }
    }

    /// The groups that are called `name`, and the students who fit.
    fn exact(&self, name: &str, fits: impl Fn(&Student) -> bool) -> Vec<Finding> {
        let mut found = groups_named(self.roster, name);
        found.extend(places(self.roster, fits).into_iter().map(Finding::student));
        found
    }

    /// Whether `rest`, which follows the assignment's prefix, stands for `student`.
    fn owns_rest(&self, student: &Student, rest: &str, is_clone: bool) -> bool {
        let may_be_login = rest
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '-');
        if is_clone && may_be_login && self.has_github_logins {
            return same_id(&student.github, rest);
        }
        // The login `zhou-wei` need not be Wei Zhou's, if theirs is known to be another.
        let has_login = !student.login.is_empty() || !student.github.is_empty();
        is_known_as(student, rest)
            || (!(may_be_login && has_login) && same_name(&student.name, rest))
    }

    fn question(&self, name: &str, rest: Option<&str>) -> Question {
        // GitHub Classroom adds `-1` to a name that is taken, and people add words like `-final`.
        let text = rest.unwrap_or(name);
        let mut likely = Vec::new();
        for (at, _) in text.match_indices(['-', '_', ' ', '.']) {
            let stem = &text[..at];
            if rest.is_none() || is_addition(&text[at + 1..]) {
                let found = self.exact(stem, |it| {
                    is_known_as(it, stem) || same_name(&it.name, stem)
                });
                likely.extend(found.into_iter().flat_map(|finding| finding.owners));
            }
        }
        Question {
            cause: "matches no name, login, ID or group on the roster".to_owned(),
            likely,
            // People rename their accounts, so a login that differs proves nothing.
            possible: places(self.roster, |_| true),
            may_be_shared: false,
        }
    }
}

/// Whether `word` is what is added to the name of another attempt.
fn is_addition(word: &str) -> bool {
    is_number(word.trim_start_matches('v'))
        || ["final", "fixed", "new", "late", "copy", "main", "master"].contains(&word)
}
