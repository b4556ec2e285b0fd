//! Joining one run's students to the results that a folder has already.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use minitorch_coursework::submission::Work;

use super::examiner::source_of;
use crate::class::{Adjustments, Folder, Member, Register};
use crate::intake::{self, Class, Guide};
use crate::student::Student;

/// The work that a run is to look at, by key.
pub type Works = BTreeMap<String, Work>;

/// Adds to `register` those whose earlier marks stand, and returns the work to look at. If any keys
/// are `chosen`, that is their work alone.
pub fn enrol(
    register: &mut Register,
    folder: &Folder,
    class: &Class,
    chosen: &[String],
    guide: &Guide,
) -> Result<Works> {
    let earlier = folder.register()?.unwrap_or_default();
    folder.require_same_assignment(register)?;
    if !earlier.members.is_empty() && folder.history()?.is_empty() {
        folder.extend_history(&earlier, &folder.cards(&earlier, &Adjustments::default())?)?;
    }
    let work_of = |key: &str| {
        class
            .entries
            .iter()
            .find(|it| it.member.key == key)?
            .work
            .clone()
    };
    let source = |member: &Member| {
        let work = work_of(&member.key).filter(|_| !chosen.contains(&member.key))?;
        Some(source_of(&work.files().ok()?))
    };
    let standing = intake::carry_doubts(&mut register.members, &earlier.members, guide);
    let mut fresh = register.absorb(&standing, &guide.uploads, &folder.history()?, source);
    if !chosen.is_empty() {
        register.anonymous |= earlier.anonymous;
        fresh.retain(|_, key| chosen.contains(key));
        // The others stay as they were, whatever this download has of them.
        for member in register
            .members
            .iter_mut()
            .filter(|it| !fresh.contains_key(&it.key))
        {
            if let Some(old) = earlier.members.iter().find(|old| old.key == member.key) {
                member.clone_from(old);
            }
        }
    }
    let works: Works = fresh
        .into_iter()
        .filter_map(|(key, own)| Some((key, work_of(&own)?)))
        .collect();

    let is_kept = |it: &&Member| it.submitted && !works.contains_key(&it.key);
    let kept = register.members.iter().filter(is_kept).count();
    if kept > 0 && !earlier.members.is_empty() {
        ensure!(
            earlier.plan == register.plan || kept < works.len(),
            "{} was graded with other exercises, problems or private tests, or by another runner, \
             and this run would leave {kept} students without a mark.\n\
             Give the whole class's work and leave out `--student`, or give `--out` a new folder.",
            folder.root().display()
        );
        require_same_matches(&earlier, register, &works)?;
    }
    register.pending = earlier.pending;
    register.pending.extend(works.keys().cloned());
    Ok(works)
}

/// A corrected roster may change whose an upload is, which only a run with that upload can tell.
fn require_same_matches(earlier: &Register, register: &Register, works: &Works) -> Result<()> {
    // All that matching goes by.
    let listing = |roster: &Option<Vec<Student>>, member: &Member| {
        let is_them = |it: &&Student| {
            member.is_same_student(&Member {
                student: (*it).clone(),
                ..member.clone()
            })
        };
        let listed = roster.iter().flatten().filter(is_them);
        let listed = listed.max_by_key(|it| it.name == member.student.name)?;
        let handles: Vec<_> = listed.handles().map(str::to_lowercase).collect();
        Some((
            handles,
            listed.listing.group.clone(),
            listed.listing.repository.clone(),
        ))
    };
    let unseen = earlier
        .members
        .iter()
        .filter(|it| it.submitted && !works.contains_key(&it.key));
    let mut changed = Vec::new();
    for old in unseen.filter(|old| old.doubt.is_none()) {
        if listing(&earlier.roster, old) != listing(&register.roster, old) {
            changed.push(format!("{} ({})", old.student.name, old.upload));
        }
    }
    ensure!(
        changed.is_empty(),
        "the roster has changed for students whose work this run does not grade, so their marks \
         may be someone else's: {}.\n\
         Put all the class's work in one folder, and grade that without `--student`. To grade only \
         this work, give the earlier roster, with rows added for anyone who is new.",
        changed[..changed.len().min(5)].join("; ")
    );
    Ok(())
}
