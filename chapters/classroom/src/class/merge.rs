//! Putting the shards of a class together.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minitorch_grader::timer::WORKER;

use super::{Folder, Member, Register, Shard};

/// Copies the records of `shards` into `out`, and the programs that are still to be timed. Also
/// returns the shards that were not among them.
pub fn merge(shards: &[PathBuf], out: &Path) -> Result<(Folder, Register, Vec<Shard>)> {
    let opened = shards
        .iter()
        .map(|path| Folder::open(path))
        .collect::<Result<Vec<_>>>()?;
    let (first_folder, first) = opened.first().context("give the folders of the shards")?;
    let mut whole = Register {
        shard: None,
        ..first.clone()
    };
    let count = first.shard.map_or(0, |shard| shard.count);
    let mut absent: Vec<_> = (1..=count).map(|number| Shard { number, count }).collect();

    for (folder, register) in &opened {
        let (one, other) = (first_folder.root().display(), folder.root().display());
        let shard = register.shard.with_context(|| {
            format!("{other} is not a shard. Give folders that `minitorch grade --shard` wrote.")
        })?;
        let sameness = [
            ("assignments or courses", register.plan == whole.plan),
            (
                "titles, points or thresholds",
                register.rubric == whole.rubric,
            ),
            ("submissions or rosters", register.members == whole.members),
            ("numbers of shards", shard.count == count),
        ];
        for (what, is_same) in sameness {
            ensure!(
                is_same,
                "{one} and {other} were graded with different {what}.\n\
                 Run each shard again with the same command; what is still right is kept."
            );
        }
        ensure!(
            absent.contains(&shard),
            "{other} is shard {shard} a second time. Leave one out."
        );
        absent.retain(|it| *it != shard);
    }

    let merged = Folder::create(out)?;
    merged.require_same_assignment(&whole)?;
    let earlier = merged
        .register()?
        .filter(|it| it.plan == whole.plan)
        .unwrap_or_default();
    let source = |member: &Member| {
        let mut records = opened
            .iter()
            .map(|(folder, it)| folder.record(&member.key, &it.plan));
        records.find_map(|record| Some(record.ok()??.source))
    };
    let ruled = merged.adjustments()?.uploads();
    let fresh = whole.absorb(&earlier.members, &ruled, &merged.history()?, source);
    // What an earlier merge brought of a shard that is not given now still stands.
    let is_merged =
        |it: &&Member| earlier.members.contains(it) && !earlier.pending.contains(&it.key);
    let unmerged = whole
        .members
        .iter()
        .filter(|it| fresh.contains_key(&it.key) && !is_merged(it));
    whole.pending = unmerged.map(|member| member.key.clone()).collect();
    merged.set_register(&whole)?;
    for (folder, register) in &opened {
        copy_build(&folder.reference_build(), &merged.reference_build())?;
        let own = register.own_members();
        for (key, key_in_shard) in &fresh {
            let Some(member) = own.iter().find(|member| member.key == *key_in_shard) else {
                continue;
            };
            let record = folder.record(key_in_shard, &register.plan)?;
            if let Some(record) = record.filter(|_| !register.pending.contains(key_in_shard)) {
                merged.remove_build(key)?;
                copy_build(&folder.build(key_in_shard), &merged.build(key))?;
                merged.set_record(key, &record)?;
            } else if member.submitted {
                whole.pending.insert(key.clone());
                continue;
            }
            whole.pending.remove(key);
        }
    }
    merged.set_register(&whole)?;
    Ok((merged, whole, absent))
}

fn copy_build(from: &Path, to: &Path) -> Result<()> {
    if from.join(WORKER).is_file() {
        fs::create_dir_all(to)
            .and_then(|()| fs::copy(from.join(WORKER), to.join(WORKER)))
            .with_context(|| format!("cannot write in {}", to.display()))?;
    }
    Ok(())
}
