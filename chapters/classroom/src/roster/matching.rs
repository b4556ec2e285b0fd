//! Telling whether two names or IDs are one student's.

use anyhow::{Result, bail};

use crate::class::Member;
use crate::student::{Student, plain_words};

/// Finds one student by key, name, login, email address or ID, or all the members of a group.
pub fn named<'a>(members: &'a [Member], name: &str) -> Result<Vec<&'a Member>> {
    let name = name.trim();
    if let Some(member) = members.iter().find(|member| member.key == name) {
        return Ok(vec![member]);
    }
    let is_named = |member: &&Member| {
        is_known_as(&member.student, name) || same_name(&member.student.name, name)
    };
    let is_in_group = |member: &&Member| {
        !member.group.is_empty() && member.group.to_lowercase() == name.to_lowercase()
    };
    let students: Vec<_> = members.iter().filter(is_named).collect();
    let group: Vec<_> = members.iter().filter(is_in_group).collect();
    match (students.len(), group.len()) {
        (0, 0) => bail!(
            "there is no student or group `{name}`. Give a name, a login, an address or an ID."
        ),
        (0, _) => Ok(group),
        (1, _) if group.is_empty() || group == students => Ok(students),
        _ => {
            let keys: Vec<_> = students
                .iter()
                .chain(&group)
                .map(|it| it.key.as_str())
                .collect();
            bail!(
                "`{name}` may be several students. Give one of: {}.",
                keys.join(", ")
            )
        }
    }
}

/// Whether `id` is one of the student's IDs or logins, or their email address or its first part.
pub fn is_known_as(student: &Student, id: &str) -> bool {
    let mailbox = student.email.split('@').next();
    student
        .handles()
        .chain(mailbox)
        .any(|theirs| same_id(theirs, id))
}

/// Whatever their case. Spreadsheets drop the leading zeros of numbers.
pub fn same_id(one: &str, other: &str) -> bool {
    if is_number(one) && is_number(other) {
        return one.trim_start_matches('0') == other.trim_start_matches('0');
    }
    !one.is_empty() && one.eq_ignore_ascii_case(other)
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whatever their accents and the order of their words. Canvas runs the words of `sent` together.
pub fn same_name(listed: &str, sent: &str) -> bool {
    if !same_ideographs(listed, sent) {
        return false;
    }
    let mut listed = plain_words(listed);
    let mut sent = plain_words(sent);
    if let [word] = &sent[..] {
        return (0..listed.len()).any(|at| listed[at..].concat() + &listed[..at].concat() == *word);
    }
    listed.sort();
    sent.sort();
    listed == sent && !sent.is_empty()
}

/// Many Chinese names have one spelling in Latin letters, so compare their own signs if both have any.
pub fn same_ideographs(one: &str, other: &str) -> bool {
    let one = ideographs(one);
    let other = ideographs(other);
    one.is_empty() || other.is_empty() || one == other
}

fn ideographs(name: &str) -> Vec<char> {
    let is_ideograph = |sign: &char| ('\u{3400}'..='\u{9fff}').contains(sign);
    let mut signs: Vec<_> = name.chars().filter(is_ideograph).collect();
    signs.sort_unstable();
    signs
}
