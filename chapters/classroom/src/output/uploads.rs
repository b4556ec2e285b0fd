//! The zips of feedback that Canvas and Moodle take in bulk.
//!
//! Each service finds the student from a file's name, by the numbers that its download had there.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use minitorch_coursework::submission::archive::is_zip;
use minitorch_coursework::workspace::disk;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::feedback;
use crate::class::folder::unless_absent;
use crate::class::outputs::{CANVAS, MOODLE};
use crate::class::{Card, Rubric};
use crate::intake::downloads::{self, Label, Source};
use crate::roster::matching::{same_id, same_name};

const LETTER: &str = "feedback.txt";

/// The students who get one file.
struct Addressees<'a> {
    /// The file's name in the zip.
    name: String,
    label: Label,
    cards: Vec<&'a Card<'a>>,
}

/// Writes into `root` the zip for each service that work came from. Returns a warning if that
/// leaves anyone out.
pub fn write(root: &Path, rubric: &Rubric, cards: &[Card]) -> Result<Option<String>> {
    let mut files: BTreeMap<_, Addressees> = BTreeMap::new();
    let mut left_out = Vec::new();
    for card in cards
        .iter()
        .filter(|it| it.score().is_some() && it.member.doubt.is_none())
    {
        let upload = card.member.upload.split('/').next().unwrap_or_default();
        let Some(label) = downloads::from_a_service(upload, &[]) else {
            continue;
        };
        let Some((zip, name)) = address(upload, &label) else {
            left_out.push(card.member.key.as_str());
            continue;
        };
        // Canvas shows a file to the whole group, even if it lists each member's upload.
        let is_groups = zip == CANVAS && !card.member.group.is_empty();
        let recipient = if is_groups {
            card.member.group.clone()
        } else {
            name.clone()
        };
        let new = Addressees {
            name,
            label,
            cards: Vec::new(),
        };
        files
            .entry((zip, recipient))
            .or_insert(new)
            .cards
            .push(card);
    }

    for zip in [CANVAS, MOODLE] {
        let mut contents = BTreeMap::new();
        for (_, addressees) in files.iter().filter(|((service, _), _)| *service == zip) {
            let mut bytes = letter(rubric, addressees).into_bytes();
            if zip == CANVAS {
                // Canvas offers the file under the name of the student's own zip.
                bytes = pack(BTreeMap::from([(LETTER, bytes)]))?;
            }
            contents.insert(addressees.name.as_str(), bytes);
        }
        let path = root.join(zip);
        if contents.is_empty() {
            unless_absent(fs::remove_file(&path), &path)?;
        } else {
            disk::write(&path, pack(contents)?)?;
        }
    }
    Ok((!left_out.is_empty()).then(|| {
        format!(
            "The zip of feedback cannot reach {}. Send them their files from feedback/.",
            left_out.join(", ")
        )
    }))
}

/// The zip for the service of `upload`, and the name there that reaches its sender.
fn address(upload: &str, label: &Label) -> Option<(&'static str, String)> {
    if label.source != Source::Moodle {
        return is_zip(upload).then(|| (CANVAS, upload.to_owned()));
    }
    // Moodle's default team has no number.
    let (sender, _) = upload.split_once("_assignsubmission_")?;
    sender
        .contains('_')
        .then(|| (MOODLE, format!("{sender}_assignsubmission_file_{LETTER}")))
}

/// A student's own letter goes only where nobody else can read it.
fn letter(rubric: &Rubric, Addressees { label, cards, .. }: &Addressees) -> String {
    let member = cards[0].member;
    let sender = &label.senders[0];
    let is_sender = same_id(&member.student.lms_id, &sender.lms_id)
        || same_name(&member.student.name, &sender.name);
    if cards.len() == 1 && member.group.is_empty() && is_sender {
        return feedback::letter(rubric, cards[0]);
    }
    feedback::shared_letter(rubric, cards[0])
}

fn pack(files: BTreeMap<&str, Vec<u8>>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
