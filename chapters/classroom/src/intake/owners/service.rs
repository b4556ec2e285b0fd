//! Matching the senders that Canvas, Moodle and Gradescope name.

use super::{Finding, Question, groups_named, places, several};
use crate::intake::downloads::Source;
use crate::intake::survey::HandIn;
use crate::roster::matching::{same_id, same_name};
use crate::student::{PARTICIPANT, Student, plain_words};

/// Places in [`Student::ids`].
const LMS_ID: usize = 0;
const SIS_ID: usize = 1;

const ANONYMOUS: &str = "is from an anonymous Canvas assignment, and no export of Canvas says whose \
    it is. Turn off anonymous grading for the assignment, and download it again";
const CANVAS_GROUP: &str = "is not named after the student whose ID it has, so it may be a group's. \
    Give Canvas's export of the group set as the roster, or add a Group column";
const MOODLE_UNKNOWN: &str = "matches no participant or group on the roster. Give this \
    assignment's grading worksheet as the roster, with any teams in a column headed Group";

/// Whether one kind of ID on the roster is the kind that the download has.
#[derive(Clone, Copy, PartialEq)]
enum Numbering {
    /// Someone has the same name and ID in both.
    Same,
    /// Nobody does, and several have the same name and another ID.
    Foreign,
    Unknown,
}

pub struct Senders<'a> {
    roster: &'a [Student],
    all: Vec<(Source, &'a Student)>,
    numberings: [Numbering; 4],
}

impl<'a> Senders<'a> {
    pub fn new(roster: &'a [Student], hand_ins: &'a [HandIn]) -> Self {
        let mut all = Vec::new();
        for HandIn { label, .. } in hand_ins {
            for sender in &label.senders {
                if !all.contains(&(label.source, sender)) {
                    all.push((label.source, sender));
                }
            }
        }
        let mut senders = Self {
            roster,
            all,
            numberings: [Numbering::Unknown; 4],
        };
        senders.numberings = std::array::from_fn(|kind| senders.numbering(kind));
        senders
    }

    pub fn has_foreign_ids(&self) -> bool {
        self.numberings[LMS_ID] == Numbering::Foreign
    }

    fn numbering(&self, kind: usize) -> Numbering {
        let mut differing = 0;
        for &(source, sender) in &self.all {
            let has_id = |it: &&Student| same_id(it.ids()[kind], sender.ids()[kind]);
            if self
                .roster
                .iter()
                .filter(has_id)
                .any(|it| self.is_called(it, source, sender))
            {
                return Numbering::Same;
            }
            let differs =
                |it: &Student| differ(it, sender, kind) && same_name(&it.name, &sender.name);
            differing += usize::from(self.roster.iter().any(differs));
        }
        if differing > 1 {
            Numbering::Foreign
        } else {
            Numbering::Unknown
        }
    }

    pub fn find(&self, source: Source, sender: &Student) -> Finding {
        let roster = self.roster;
        if source == Source::Anonymous {
            return Finding::unknown(self.question(ANONYMOUS, sender, true));
        }
        let by_id = places(roster, |it| {
            self.kinds().any(|k| same_id(it.ids()[k], sender.ids()[k]))
        });
        let mut groups = groups_named(roster, &sender.name);
        if source == Source::Gradescope {
            groups.clear();
        }
        if let [only] = by_id[..] {
            let own_group = groups.iter().position(|group| group.owners.contains(&only));
            if let Some(at) = own_group.filter(|_| source == Source::Canvas) {
                let own = groups.swap_remove(at);
                return Finding {
                    question: alike(groups),
                    ..own
                };
            }
            if self.is_called(&roster[only], source, sender) {
                return Finding::student(only);
            }
        }

        let mut by_name = places(roster, |it| same_name(&it.name, &sender.name));
        // A team's number on Moodle may equal some participant's, and says nothing about them.
        let has_no_id = by_id.is_empty() || source == Source::Moodle;
        if groups.len() == 1 && by_name.is_empty() && has_no_id {
            return groups.remove(0);
        }
        if by_id.is_empty() {
            by_name.retain(|&index| !self.is_ruled_out(&roster[index], sender));
        }
        match (&by_id[..], &by_name[..], &groups[..]) {
            ([], &[only], []) if !self.kinds().any(|kind| differ(&roster[only], sender, kind)) => {
                Finding::student(only)
            }
            (&[only], [], []) => self.under_another_name(only, source, sender),
            ([], [], []) => self.stranger(source, sender),
            _ => {
                let members = groups.into_iter().flat_map(|group| group.owners);
                several(
                    roster,
                    by_id.into_iter().chain(by_name).chain(members).collect(),
                )
            }
        }
    }

    /// The sender has the ID of the student at `index`, and a name that is nobody's.
    fn under_another_name(&self, index: usize, source: Source, sender: &Student) -> Finding {
        match source {
            Source::Gradescope => Finding::student(index),
            Source::Moodle if self.numberings[LMS_ID] == Numbering::Same => Finding::student(index),
            Source::Canvas if self.is_from_canvas() => Finding {
                question: Some(self.question(CANVAS_GROUP, &Student::default(), true)),
                group: sender.name.clone(),
                owners: vec![index],
            },
            _ => self.stranger(source, sender),
        }
    }

    fn stranger(&self, source: Source, sender: &Student) -> Finding {
        if source != Source::Moodle {
            let cause = "matches no name or ID on the roster";
            return Finding::unknown(self.question(cause, sender, false));
        }
        // Moodle's download holds either teams or individuals, and never both.
        let is_listed =
            |sent: &Student| self.roster.iter().any(|it| same_name(&it.name, &sent.name));
        let has_individuals = self.numberings[LMS_ID] == Numbering::Same
            || self
                .all
                .iter()
                .any(|&(source, sent)| source == Source::Moodle && is_listed(sent));
        Finding::unknown(self.question(MOODLE_UNKNOWN, sender, !has_individuals))
    }

    fn question(&self, cause: &str, sender: &Student, may_be_shared: bool) -> Question {
        let possible = places(self.roster, |student| !self.is_ruled_out(student, sender));
        Question {
            cause: cause.to_owned(),
            likely: Vec::new(),
            possible,
            may_be_shared,
        }
    }

    /// The kinds of ID that can be compared.
    fn kinds(&self) -> impl Iterator<Item = usize> {
        (0..self.numberings.len()).filter(|&kind| self.numberings[kind] != Numbering::Foreign)
    }

    /// Whether IDs prove that `sender` is not `student`. People mistype their student number.
    fn is_ruled_out(&self, student: &Student, sender: &Student) -> bool {
        let proves =
            |kind| self.numberings[kind] == Numbering::Same && differ(student, sender, kind);
        proves(LMS_ID) || (proves(SIS_ID) && !same_name(&student.name, &sender.name))
    }

    /// Whether most names hold a listed user's ID. One name, like `hw_1_2_ada.zip`, may by chance.
    fn is_from_canvas(&self) -> bool {
        let is_listed = |sent: &Student| self.roster.iter().any(|it| it.lms_id == sent.lms_id);
        let listed = self
            .all
            .iter()
            .filter(|it| it.0 == Source::Canvas && is_listed(it.1));
        self.numberings[LMS_ID] == Numbering::Same || listed.count() * 2 > self.all.len()
    }

    /// Whether the sender's name is one that the service would give to `student`.
    fn is_called(&self, student: &Student, source: Source, sender: &Student) -> bool {
        if same_name(&student.name, &sender.name) {
            return true;
        }
        match source {
            Source::Canvas => is_made_of(&sender.name, &student.name),
            Source::Moodle => {
                // Before version 4.1 a member of a team was `Team-Ada Lovelace`.
                let (_, member) = sender.name.rsplit_once('-').unwrap_or_default();
                same_name(&student.name, member) || self.is_blind(student, sender)
            }
            _ => false,
        }
    }

    /// Under blind marking, Moodle calls everyone by its word for "participant".
    fn is_blind(&self, student: &Student, sender: &Student) -> bool {
        let word = student
            .name
            .trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_namesake = |other: &Student| other.name == sender.name && other != sender;
        let is_listed = || {
            self.roster
                .iter()
                .any(|it| same_name(&it.name, &sender.name))
        };
        same_name(PARTICIPANT, &sender.name)
            || same_name(word, &sender.name)
            || (self.all.iter().any(|(_, other)| is_namesake(other)) && !is_listed())
    }
}

/// Groups whose names differ only in punctuation may be one group, mistyped.
fn alike(groups: Vec<Finding>) -> Option<Question> {
    let cause = format!("also fits the group {}", groups.first()?.group);
    let possible = groups.into_iter().flat_map(|group| group.owners).collect();
    Some(Question {
        cause,
        likely: Vec::new(),
        possible,
        may_be_shared: false,
    })
}

/// Whether both have this kind of ID, and it is not the same.
fn differ(student: &Student, sender: &Student, kind: usize) -> bool {
    let listed = student.ids()[kind];
    let sent = sender.ids()[kind];
    let is_comparable = listed.starts_with(PARTICIPANT) == sent.starts_with(PARTICIPANT);
    !listed.is_empty() && !sent.is_empty() && is_comparable && !same_id(listed, sent)
}

/// Whether `sent` is two or more words of `name` run together, perhaps without accented letters.
fn is_made_of(sent: &str, name: &str) -> bool {
    let unaccented: String = name.chars().filter(char::is_ascii).collect();
    for mut words in [plain_words(name), plain_words(&unaccented)] {
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let mut rest = plain_words(sent).concat();
        let mut used = 0;
        for word in &words {
            used += usize::from(rest.contains(word));
            rest = rest.replacen(word, " ", 1);
        }
        if used > 1 && rest.trim().is_empty() {
            return true;
        }
    }
    false
}
