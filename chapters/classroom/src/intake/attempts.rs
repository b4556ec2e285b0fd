//! Choosing which of a student's uploads to grade.

use minitorch_coursework::submission::archive::{self, is_zip};
use minitorch_coursework::submission::{Files, Work, stamp, work};

use super::downloads::Source;
use super::survey::HandIn;
use super::{kinds, remedy};

pub struct Choice<'a> {
    pub hand_in: &'a HandIn,
    /// How many of the uploads may be work.
    pub attempts: usize,
    pub doubt: Option<String>,
}

/// Returns the latest work among `theirs`, the uploads of the student `key`.
pub fn choose<'a>(key: &str, theirs: &[&'a HandIn]) -> Option<Choice<'a>> {
    let mut attempts = theirs.to_vec();
    if attempts.len() > 1 && !attempts.iter().all(|it| is_attachment(it)) {
        attempts.retain(|it| !is_attachment(it));
    }
    let is_latest = |one: &&HandIn| !attempts.iter().any(|other| is_later(other, one));
    let mut latest: Vec<_> = attempts.iter().copied().filter(is_latest).collect();
    if latest.is_empty() {
        // Their numbers and their stamps contradict each other.
        latest.clone_from(&attempts);
    }
    let hand_in = *latest.first()?;
    let doubt = match &attempts[..] {
        // Grading reads it, and reports what is wrong with it.
        [only] if only.path.is_dir() || (only.path.exists() && is_zip(&only.shown)) => None,
        _ => doubt(key, &latest, &attempts),
    };
    Some(Choice {
        hand_in,
        attempts: attempts.len(),
        doubt,
    })
}

fn doubt(key: &str, latest: &[&HandIn], attempts: &[&HandIn]) -> Option<String> {
    let mut contents = Vec::new();
    for hand_in in latest {
        match read(hand_in) {
            Ok(files) => contents.push(files),
            Err(cause) => return Some(unreadable(key, hand_in, &cause, attempts)),
        }
    }
    let other = contents.iter().position(|files| *files != contents[0])?;
    Some(format!(
        "{} and {} differ, and nothing tells which came last. Add {} to adjustments.csv, with the \
         one to grade.",
        latest[0].shown,
        latest[other].shown,
        remedy::upload(key, &latest[0].shown)
    ))
}

fn unreadable(key: &str, hand_in: &HandIn, cause: &str, attempts: &[&HandIn]) -> String {
    let mut doubt = format!(
        "{} may be their latest work, but {cause}. Put their workspace or its zip in its place",
        hand_in.shown
    );
    if let Some(other) = attempts.iter().rev().find(|it| read(it).is_ok()) {
        doubt += &format!(
            ", or add {} to adjustments.csv",
            remedy::upload(key, &other.shown)
        );
    }
    doubt + "."
}

/// The work without its stamp, or why it cannot be read.
fn read(hand_in: &HandIn) -> Result<Files, String> {
    if !hand_in.path.exists() {
        return Err("it is not in the download".to_owned());
    }
    match Work::at(&hand_in.path).files() {
        Ok(mut files) => {
            files.remove(stamp::PATH);
            Ok(files)
        }
        Err(error) if hand_in.path.is_dir() || is_zip(&hand_in.shown) => {
            let reason = error.to_string();
            Err(reason
                .split(". ")
                .next()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned())
        }
        Err(_) => Err("it is not a zip or a folder".to_owned()),
    }
}

/// Whether it holds only what students attach to their work, such as a report and pictures.
fn is_attachment(hand_in: &HandIn) -> bool {
    if hand_in.shown.contains("_assignsubmission_onlinetext") {
        return true;
    }
    let names: Vec<String> = if hand_in.path.is_dir() {
        work::list(&hand_in.path)
            .into_iter()
            .flatten()
            .map(|(name, _)| name)
            .collect()
    } else if is_zip(&hand_in.shown) {
        let zip = archive::open(&hand_in.path);
        zip.into_iter()
            .flat_map(|zip| zip.files)
            .map(|(name, _)| name)
            .collect()
    } else {
        vec![hand_in.shown.clone()]
    };
    !names.is_empty() && names.iter().all(|name| kinds::is_document(name))
}

/// Whether `one` is known to have come after `other`.
fn is_later(one: &HandIn, other: &HandIn) -> bool {
    let is_numbered = match (one.label.source, other.label.source) {
        // A browser numbers only the copies of one name.
        (Source::Plain, Source::Plain) => {
            one.label.senders == other.label.senders
                && one.path.extension() == other.path.extension()
        }
        (source, other_source) => {
            source == other_source && one.label.attempt > 0 && other.label.attempt > 0
        }
    };
    if is_numbered && one.label.attempt != other.label.attempt {
        return one.label.attempt > other.label.attempt;
    }
    if one.path == other.path {
        return false;
    }
    let stamps = stamp::of_zip(&one.path).zip(stamp::of_zip(&other.path));
    stamps.is_some_and(|(one, other)| one > other)
}
