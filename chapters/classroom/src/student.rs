//! Who a student is.

use serde::{Deserialize, Serialize};

/// What a roster or a download says of a student. An empty field is unknown.
#[derive(Clone, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(default)]
pub struct Student {
    /// As it was written.
    pub name: String,
    /// Canvas's user ID, or Moodle's `Participant 123`.
    pub lms_id: String,
    /// The institution's student number.
    pub sis_id: String,
    /// The user name at the institution.
    pub login: String,
    /// The user name on GitHub, which may be someone else's at the institution.
    pub github: String,
    /// The email address.
    pub email: String,
    /// The section or tutorial group.
    pub section: String,
    /// Intake reads this, and leaves it empty in a [`Member`](crate::class::Member).
    pub listing: Listing,
}

/// What a roster says about a student's part in one assignment.
#[derive(Clone, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(default)]
pub struct Listing {
    /// It may be a tutorial's, so it shares only the work that is named after it.
    pub group: String,
    /// The name of their repository on GitHub Classroom.
    pub repository: String,
    pub lateness: Lateness,
    /// When they handed their work in, as it was written.
    pub handed_in: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Lateness {
    #[default]
    Unmarked,
    /// Late, by a time that is not given or cannot be read.
    Late,
    Seconds(i64),
}

/// Moodle numbers the participants of each assignment afresh, so these are not users' IDs.
pub(crate) const PARTICIPANT: &str = "Participant ";

impl Student {
    /// A student of whom only the name is known.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// The fields that no two students share, and that downloads give.
    pub(crate) fn ids(&self) -> [&str; 4] {
        [&self.lms_id, &self.sis_id, &self.login, &self.email]
    }

    /// Their IDs, and their user name on GitHub.
    pub(crate) fn handles(&self) -> impl Iterator<Item = &str> {
        self.ids().into_iter().chain([self.github.as_str()])
    }
}

/// The words of `text` in lower-case ASCII, as downloads and file names tend to spell them.
pub(crate) fn plain_words(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode(text).to_lowercase().replace('\'', "");
    let words = plain.split(|letter: char| !letter.is_ascii_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
