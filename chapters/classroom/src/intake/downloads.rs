//! Telling from a name in a download who handed it in.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use yaml_rust2::{Yaml, YamlLoader};

use super::dates;
use crate::roster::matching::is_number;
use crate::student::{PARTICIPANT, Student};

pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    Canvas,
    /// Canvas, while it hides the students' names.
    Anonymous,
    Moodle,
    Gradescope,
    /// A person or GitHub Classroom chose the name.
    #[default]
    Plain,
}

/// What a file's or a folder's name says.
#[derive(Clone, Default)]
pub struct Label {
    pub source: Source,
    /// Gradescope lists each member of a group. Elsewhere the one sender may be a group.
    pub senders: Vec<Student>,
    pub late: bool,
    /// Greater for a later attempt.
    pub attempt: u64,
    /// How many attempts the service had before this one, and left out.
    pub replaced: usize,
    /// When the service took it, in seconds since 1970.
    pub time: Option<i64>,
}

/// The label of `name` in a download, or else of a file or folder that is named after its student.
pub fn label(name: &str, is_folder: bool, roster: &[Student]) -> Label {
    from_a_service(name, roster).unwrap_or_else(|| plain(name, is_folder))
}

/// The label of `name`, if Canvas or Moodle gave it.
pub fn from_a_service(name: &str, roster: &[Student]) -> Option<Label> {
    moodle(name)
        .or_else(|| anonymous(name))
        .or_else(|| canvas(name, roster))
}

/// `lovelaceada_LATE_<user>_<file>_work.zip`. For a group it has the group's name, and the number
/// of one member.
fn canvas(name: &str, roster: &[Student]) -> Option<Label> {
    let parts: Vec<_> = name.split('_').collect();
    let mut readings = Vec::new();
    for at in 1..parts.len() {
        if is_canvas_id(parts[at]) {
            readings.extend(file_number(&parts[at + 1..]).map(|attempt| (at, attempt)));
        }
    }
    // A group's name may end in a number, and a file's may begin with one.
    let listed = readings
        .iter()
        .find(|(at, _)| roster.iter().any(|it| it.lms_id == parts[*at]));
    let is_next = |reading: &&(usize, u64)| reading.0 <= readings[0].0 + 1;
    let &(at, attempt) = listed.filter(is_next).or(readings.first())?;

    let late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
    let sender = Student::named(&parts[..at - usize::from(late)].join("_"));
    let senders = vec![Student {
        lms_id: parts[at].to_owned(),
        ..sender
    }];
    Some(Label {
        source: Source::Canvas,
        senders,
        late,
        attempt,
        ..Label::default()
    })
}

/// `LATE_anon_<code>_<file>_work.zip`
fn anonymous(name: &str) -> Option<Label> {
    let unmarked = name.strip_prefix("LATE_");
    let parts: Vec<_> = unmarked
        .unwrap_or(name)
        .strip_prefix("anon_")?
        .split('_')
        .collect();
    Some(Label {
        source: Source::Anonymous,
        senders: vec![Student::named(&format!("anon_{}", parts[0]))],
        late: unmarked.is_some(),
        attempt: file_number(&parts[1..])?,
        ..Label::default()
    })
}

/// Canvas's number for the file, from what follows the user. A link or a text entry has none.
fn file_number(rest: &[&str]) -> Option<u64> {
    match rest {
        ["link.html" | "text.html"] => Some(0),
        [number, _, ..] if is_canvas_id(number) => number.parse().ok(),
        _ => None,
    }
}

fn is_canvas_id(text: &str) -> bool {
    is_number(text) && !text.starts_with('0')
}

/// `Ada Lovelace_<participant>_assignsubmission_file`, then perhaps a file's own name. A team has
/// its name and its own number there, and the default team has no number.
fn moodle(name: &str) -> Option<Label> {
    let (who, _) = name.split_once("_assignsubmission_")?;
    let mut sender = Student::named(who);
    if let Some((name, number)) = who.rsplit_once('_') {
        sender = Student {
            lms_id: format!("{PARTICIPANT}{number}"),
            ..Student::named(name)
        };
    }
    Some(Label {
        source: Source::Moodle,
        senders: vec![sender],
        ..Label::default()
    })
}

/// `ada`, `ada.tar.gz`, or `ada (2).zip` as a browser saves a second copy.
fn plain(name: &str, is_folder: bool) -> Label {
    let mut stem = name;
    if !is_folder && let Some((before, _)) = name.rsplit_once('.') {
        stem = before.trim_end_matches(".tar").trim_end_matches(".zip");
    }
    let numbered = stem
        .strip_suffix(')')
        .and_then(|stem| stem.rsplit_once('('));
    // A longer number is more likely an ID.
    let copy = numbered.and_then(|(stem, copy)| Some((stem.trim_end(), copy.parse::<u8>().ok()?)));
    let (stem, attempt) = copy.unwrap_or((stem, 0));
    Label {
        senders: vec![Student::named(stem)],
        attempt: attempt.into(),
        ..Label::default()
    }
}

/// The labels of a Gradescope export's folders, or none if `folder` is not one.
pub fn gradescope(folder: &Path) -> Result<BTreeMap<String, Label>> {
    let path = folder.join(GRADESCOPE_METADATA);
    let mut labels = BTreeMap::new();
    if !path.is_file() {
        return Ok(labels);
    }
    let unreadable = || {
        format!(
            "cannot read {}. Export the submissions again",
            path.display()
        )
    };
    let text = fs::read_to_string(&path).with_context(unreadable)?;
    let documents = YamlLoader::load_from_str(&text).with_context(unreadable)?;
    for (name, submission) in documents
        .first()
        .and_then(Yaml::as_hash)
        .with_context(unreadable)?
    {
        let submitters = submission[":submitters"]
            .as_vec()
            .filter(|all| !all.is_empty());
        let Some((name, submitters)) = name.as_str().zip(submitters) else {
            continue;
        };
        let label = Label {
            source: Source::Gradescope,
            senders: submitters.iter().map(submitter).collect(),
            late: false,
            attempt: name.trim_start_matches("submission_").parse().unwrap_or(0),
            replaced: submission[":history"].as_vec().map_or(0, Vec::len),
            time: submission[":created_at"]
                .as_str()
                .and_then(|time| dates::parse(time, 0)),
        };
        labels.insert(name.to_owned(), label);
    }
    Ok(labels)
}

fn submitter(fields: &Yaml) -> Student {
    let field = |key: &str| match &fields[key] {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        _ => String::new(),
    };
    Student {
        sis_id: field(":sid"),
        email: field(":email"),
        ..Student::named(&field(":name"))
    }
}
