//! Naming the groups of students who share work.

use std::fs;

use super::downloads::Source;
use super::row::Row;
use super::survey::HandIn;

/// Gives one group name to the `rows` whose `chosen` uploads are the same.
pub fn name(rows: &mut [Row], chosen: &[Option<&HandIn>]) {
    let has_listed_groups = rows.iter().any(|row| !row.member.group.is_empty());
    for (index, hand_in) in chosen.iter().enumerate() {
        let Some(hand_in) = hand_in else {
            // An adjustment may name a group that has handed in nothing.
            if has_listed_groups {
                rows[index].member.group = rows[index].listing.group.clone();
            }
            continue;
        };
        let shares = |other: &usize| chosen[*other].is_some_and(|it| is_same(it, hand_in));
        let sharers: Vec<_> = (0..rows.len()).filter(shares).collect();
        let is_own = rows[index].matched.iter().any(|it| it.path == hand_in.path);
        if sharers.len() == 1 && !is_own {
            // A ruling has parted them from their group.
            rows[index].member.group.clear();
        }
        if sharers.len() > 1 && sharers[0] == index {
            let group = name_for(rows, &sharers, hand_in);
            for sharer in sharers {
                rows[sharer].member.group.clone_from(&group);
            }
        }
    }
}

fn name_for(rows: &[Row], sharers: &[usize], hand_in: &HandIn) -> String {
    for row in sharers.iter().map(|&index| &rows[index]) {
        if !row.member.group.is_empty() && row.matched.iter().any(|it| it.path == hand_in.path) {
            return row.member.group.clone();
        }
    }
    // The roster's group may be a whole tutorial, of which these are only some.
    let listed = &rows[sharers[0]].listing.group;
    let members = (0..rows.len()).filter(|&index| rows[index].listing.group == *listed);
    if !listed.is_empty() && members.eq(sharers.iter().copied()) {
        return listed.clone();
    }
    names(rows, sharers).join(" & ")
}

fn names<'a>(rows: &'a [Row], sharers: &[usize]) -> Vec<&'a str> {
    sharers
        .iter()
        .map(|&index| rows[index].member.student.name.as_str())
        .collect()
}

/// A group's file comes once for each member if Canvas grades them singly, and before Moodle 4.1.
fn is_same(one: &HandIn, other: &HandIn) -> bool {
    if one.path == other.path {
        return true;
    }
    let team = |it: &HandIn| Some(it.label.senders[0].name.split_once('-')?.0.to_owned());
    let may_be_same = match (one.label.source, other.label.source) {
        (Source::Canvas, Source::Canvas) => one.label.attempt == other.label.attempt,
        (Source::Moodle, Source::Moodle) => team(one).is_some() && team(one) == team(other),
        _ => false,
    };
    may_be_same && fs::read(&one.path).is_ok_and(|it| fs::read(&other.path).ok() == Some(it))
}
