//! Changing a learner's code on their behalf, and taking the change back.
//!
//! A change is recorded in full before any file is touched, and undoing it is safe to repeat. So
//! if the runner is killed halfway through either, `minitorch undo` restores everything. Until
//! then the record is called `N.begun`, every command says so, and no other change is made.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::edit::{Contents, Edit};
use super::order::{self, Write};
use super::{LOCAL, Standing, Workspace, disk, handout, stage};
use crate::course::{Chapter, Depth, Exercise};

const BEGUN: &str = "begun";
const FINISHED: &str = "json";

/// The places in each of a [`Record`]'s pairs.
const BEFORE: usize = 0;
const AFTER: usize = 1;

/// What a command wants done.
#[derive(Default)]
pub struct Change<'a> {
    /// The command, for `undo` to name.
    pub command: String,
    /// The code to put in each of these exercises.
    pub code: Vec<(&'a Exercise, &'a str)>,
    pub standings: Vec<(&'a Chapter, Standing)>,
    pub depths: Vec<(&'a Chapter, Depth)>,
    /// A chapter to unlock, if it is not yet.
    pub unlock: Option<&'a Chapter>,
}

/// A change, with all that is needed to take it back.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Record {
    pub command: String,
    pub files: BTreeMap<String, Edit>,
    /// Chapters' standings, before and after.
    pub standings: BTreeMap<String, [Standing; 2]>,
    /// Chapters' entries in the state's `depths`, before and after.
    #[serde(default)]
    pub depths: BTreeMap<String, [Option<Depth>; 2]>,
    /// How many hints have been shown, before and after.
    #[serde(default)]
    pub hints: BTreeMap<String, [usize; 2]>,
    /// The current chapter, before and after.
    pub stage: Option<[String; 2]>,
}

/// What `undo` did.
pub struct Undone {
    pub command: String,
    /// Copies of the files in which it had to overwrite later edits.
    pub rescued: Vec<String>,
}

impl Workspace<'_> {
    /// Makes the change, and returns whether there was anything to do.
    pub fn apply(&self, change: &Change) -> Result<bool> {
        self.carry_out(|| self.plan(change))
    }

    /// What to tell the learner, if a change or its undoing stopped halfway.
    pub fn interruption_notice(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Named {
            command: String,
        }

        if !self.has_unfinished_change() {
            return None;
        }
        // Another runner may be in the middle of that change.
        let _lock = self.lock();
        let begun = self.record_path(self.last_record()?, BEGUN);
        let change = match disk::read_json::<Named>(&begun) {
            Ok(record) => format!("`minitorch {}`, or the undoing of it,", record?.command),
            Err(_) => "A change".to_owned(),
        };
        Some(format!(
            "{change} stopped halfway, so some of your code may be out of place.\n\
             Run `minitorch undo` to put everything back as it was before that change."
        ))
    }

    pub(super) fn has_unfinished_change(&self) -> bool {
        self.last_record()
            .is_some_and(|last| self.record_path(last, BEGUN).exists())
    }

    /// Makes the change that `plan` works out, and returns whether there was anything to do.
    pub(super) fn carry_out(&self, plan: impl FnOnce() -> Result<Record>) -> Result<bool> {
        let _lock = self.lock()?;
        let last = self.last_record().unwrap_or(0);
        ensure!(
            !self.has_unfinished_change(),
            "an earlier change stopped halfway.\nRun `minitorch undo`, and then this again."
        );
        let record = plan()?;
        let moves_progress =
            !record.standings.is_empty() || !record.depths.is_empty() || record.stage.is_some();
        if record.files.is_empty() && !moves_progress {
            return Ok(false);
        }
        let [begun, finished] = [BEGUN, FINISHED].map(|ending| self.record_path(last + 1, ending));
        disk::write_json(&begun, &record)?;

        let write = || {
            let edits = record.files.iter();
            self.write(edits.map(|(file, it)| Write {
                file,
                old: &it.before,
                new: &it.after,
            }))?;
            self.move_progress(&record, BEFORE, AFTER)?;
            anyhow::Ok(fs::rename(begun, finished)?)
        };
        write().context("stopped halfway; `minitorch undo` takes back what was done")?;
        Ok(true)
    }

    /// Takes back the last change, if there is one. Edits made since stay, or else are copied.
    pub fn undo(&self) -> Result<Option<Undone>> {
        let _lock = self.lock()?;
        let Some(last) = self.last_record() else {
            return Ok(None);
        };
        let [begun, finished] = [BEGUN, FINISHED].map(|ending| self.record_path(last, ending));
        if finished.exists() {
            fs::rename(finished, &begun).context("cannot change the undo history")?;
        }
        let record: Record = disk::read_json(&begun)?.context("the undo history has vanished")?;
        let mut rescued = Vec::new();
        let mut reverts = Vec::new();
        for (file, edit) in &record.files {
            let now = Contents::read(&self.root.join(file))?;
            let (reverted, loses_edits) = edit.revert(file, &now);
            if loses_edits {
                rescued.push(self.rescue(file, &now)?);
            }
            if reverted != now {
                reverts.push((file, now, reverted));
            }
        }
        self.write(
            reverts
                .iter()
                .map(|(file, old, new)| Write { file, old, new }),
        )?;
        self.move_progress(&record, AFTER, BEFORE)?;
        fs::remove_file(begun)?;
        Ok(Some(Undone {
            command: record.command,
            rescued,
        }))
    }

    fn write<'a>(&self, writes: impl Iterator<Item = Write<'a>>) -> Result<()> {
        for Write { file, new, .. } in order::safest(writes.collect()) {
            new.write(&self.root.join(file))?;
        }
        Ok(())
    }

    /// Works out every edit without making any, so that a broken marker stops the whole change.
    fn plan(&self, change: &Change) -> Result<Record> {
        let mut record = Record {
            command: change.command.clone(),
            ..Record::default()
        };
        let mut by_file: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        change
            .code
            .iter()
            .for_each(|it| by_file.entry(&it.0.file).or_default().push(*it));
        for (file, code) in by_file {
            record.files.extend(
                self.edit_regions(file, &code)?
                    .map(|it| (file.to_owned(), it)),
            );
        }

        let state = self.state()?;
        for &(chapter, after) in &change.standings {
            let before = state
                .chapters
                .get(&chapter.id)
                .copied()
                .unwrap_or(Standing::Open);
            if before != after {
                record.standings.insert(chapter.id.clone(), [before, after]);
            }
        }
        for &(chapter, after) in &change.depths {
            let before = state.depths.get(&chapter.id).copied();
            record
                .depths
                .insert(chapter.id.clone(), [before, Some(after)]);
        }
        let current = self.unlocked()?;
        let unlock = change
            .unlock
            .filter(|chapter| chapter.number > current.number);
        record.stage = unlock.map(|chapter| [current.id.clone(), chapter.id.clone()]);
        Ok(record)
    }

    /// Starts from the learner's file or, if they have deleted it, from the starter.
    fn edit_regions(&self, file: &str, code: &[(&Exercise, &str)]) -> Result<Option<Edit>> {
        let before = disk::read(&self.root.join(file))?;
        let mut after = match &before {
            Some(text) => text.clone(),
            None => self.handed_out(file)?,
        };
        for (exercise, code) in code {
            after = exercise.region(&after)?.replace(code);
        }
        let exercises = code
            .iter()
            .map(|(exercise, _)| exercise.id.clone())
            .collect();
        let (before, after) = (
            before.map_or(Contents::Absent, Contents::Text),
            Contents::Text(after),
        );
        Ok((before != after).then_some(Edit {
            exercises,
            before,
            after,
        }))
    }

    /// `file` as a new workspace with this one's depths has it.
    fn handed_out(&self, file: &str) -> Result<String> {
        let state = self.state()?;
        let mut tree = handout::starter(self.course)?;
        handout::provide(&mut tree, self.course, |it| state.depth(self.course, it))?;
        Ok(tree.text(file)?.to_owned())
    }

    /// Moves progress from one side of the record to the other.
    fn move_progress(&self, record: &Record, from: usize, to: usize) -> Result<()> {
        self.edit_state(|state| {
            state
                .chapters
                .extend(record.standings.iter().map(|(id, it)| (id.clone(), it[to])));
            state
                .chapters
                .retain(|_, standing| *standing != Standing::Open);
            state
                .hints
                .extend(record.hints.iter().map(|(id, it)| (id.clone(), it[to])));
            state.hints.retain(|_, shown| *shown > 0);
            for (id, depths) in &record.depths {
                match depths[to] {
                    Some(depth) => state.depths.insert(id.clone(), depth),
                    None => state.depths.remove(id),
                };
            }
        })?;
        let Some(stages) = &record.stage else {
            return Ok(());
        };
        let is_there = match self.unlocked() {
            Ok(unlocked) => unlocked.id == stages[from],
            // With an update taken back, this runner may know the chapter by another name.
            Err(_) => stage::features(&self.read(stage::MANIFEST)?)?.contains(&stages[from]),
        };
        // A learner who has gone further since keeps their place.
        if is_there {
            self.set_stage(&stages[to])
        } else {
            Ok(())
        }
    }

    /// Keeps `contents` in a file of its own, and returns where.
    fn rescue(&self, file: &str, contents: &Contents) -> Result<String> {
        let mut copies = (1..).map(|number| format!("{LOCAL}/rescued/{number}/{file}"));
        let copy = copies
            .find(|copy| !self.root.join(copy).exists())
            .unwrap_or_default();
        contents.write(&self.root.join(&copy))?;
        Ok(self.display(&copy))
    }

    fn last_record(&self) -> Option<u64> {
        let entries = fs::read_dir(self.root.join(LOCAL).join("undo"))
            .ok()?
            .flatten();
        entries
            .filter_map(|it| it.file_name().to_str()?.split_once('.')?.0.parse().ok())
            .max()
    }

    fn record_path(&self, number: u64, ending: &str) -> PathBuf {
        self.root.join(format!("{LOCAL}/undo/{number}.{ending}"))
    }
}
