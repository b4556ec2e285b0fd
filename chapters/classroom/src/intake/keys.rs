//! Giving each student a key, which names their files.

use std::collections::{HashMap, HashSet};

use super::remedy::NOBODY;
use crate::roster::matching::{is_known_as, same_id, same_name};
use crate::student::{Student, plain_words};

const MAX_KEY_CHARS: usize = 60;

/// The keys of `listed`, and then of `strangers`.
///
/// A stranger never changes a listed student's key, since results are kept under it. No key is a
/// name that an instructor might write for another listed student.
pub fn keys(listed: &[Student], strangers: &[Student]) -> Vec<String> {
    let mut taken = HashSet::from([NOBODY.to_owned()]);
    let mut keys = assign(listed, &mut taken, |student, key| {
        listed
            .iter()
            .any(|other| other != student && is_known_as(other, key))
    });
    keys.extend(assign(strangers, &mut taken, |_, key| {
        let is_theirs = |other: &Student| is_known_as(other, key) || same_name(&other.name, key);
        listed
            .iter()
            .any(|other| is_theirs(other) || same_id(&other.listing.group, key))
    }));
    keys
}

fn assign(
    students: &[Student],
    taken: &mut HashSet<String>,
    is_anothers: impl Fn(&Student, &str) -> bool,
) -> Vec<String> {
    let mut counts = HashMap::new();
    for student in students {
        *counts.entry(stem(student)).or_insert(0) += 1;
    }
    let mut keys = Vec::new();
    for student in students {
        let mut key = stem(student);
        if counts[&key] > 1 || taken.contains(&key) || is_anothers(student, &key) {
            key = format!("{key}-{:08x}", fingerprint(student));
        }
        while !taken.insert(key.clone()) {
            key += "-again";
        }
        keys.push(key);
    }
    keys
}

fn stem(student: &Student) -> String {
    let mut key = plain_words(&student.name).join("-");
    key.truncate(MAX_KEY_CHARS);
    if key.is_empty() {
        "student".to_owned()
    } else {
        key
    }
}

/// Tells namesakes apart by who they are, and not by their order.
fn fingerprint(student: &Student) -> u32 {
    let Student {
        name,
        section,
        github,
        ..
    } = student;
    crc32fast::hash(format!("{name}\n{}\n{section}{github}", student.ids().join("\n")).as_bytes())
}
