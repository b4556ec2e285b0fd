//! One student of a class, and what is known of their handing in.

use serde::{Deserialize, Serialize};

use crate::student::Student;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Member {
    /// Unique in the class, and safe as the stem of their files' names.
    pub key: String,
    /// As the roster has them, if it does.
    pub student: Student,
    /// The name of the group that shares their work, or else empty.
    pub group: String,
    /// Whether they, or their group, handed anything in.
    pub submitted: bool,
    /// Where the download was when their work was taken from it.
    pub download: String,
    /// The path of their work in the download.
    pub upload: String,
    /// The service's number for that work, which is greater for a later attempt, or else 0.
    pub attempt: u64,
    /// Whether the download or the roster marked it as late.
    pub late: bool,
    /// By how many seconds the service says that it was late.
    pub late_by: Option<i64>,
    /// When the service or git says that it came, in seconds since 1970.
    pub handed_in_at: Option<i64>,
    /// Why it is unsure which work is theirs, or that they have none, and how to settle that. They
    /// are then ungraded.
    pub doubt: Option<String>,
    /// What else the instructor should know, such as resubmissions.
    pub notes: Vec<String>,
}

impl Member {
    /// Returns whether both are in one group, and are graded on the same files.
    pub fn shares_work_with(&self, other: &Self) -> bool {
        let work = |it: &Self| (it.group.clone(), it.upload.clone(), it.handed_in_at);
        self.submitted && other.submitted && !self.group.is_empty() && work(self) == work(other)
    }

    /// Returns whether `other`, from another run, is this student. A name counts only if no ID can
    /// be compared.
    pub(crate) fn is_same_student(&self, other: &Self) -> bool {
        let mut pairs: Vec<_> = self
            .student
            .ids()
            .into_iter()
            .zip(other.student.ids())
            .collect();
        pairs.retain(|(one, other)| !one.is_empty() && !other.is_empty());
        if pairs.is_empty() {
            return self.key == other.key;
        }
        pairs
            .iter()
            .any(|(one, other)| one.eq_ignore_ascii_case(other))
    }
}
