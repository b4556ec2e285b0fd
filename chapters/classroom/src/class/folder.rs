//! The folder that a class's results are kept in.
//!
//! | Path | Holds |
//! |---|---|
//! | `records/class.json` | The [`Register`]. |
//! | `records/students/KEY.json` | A [`Record`], written as soon as there is one. |
//! | `records/history.jsonl` | Every mark that each student has had. |
//! | `adjustments.csv` | The instructor's own decisions. |
//! | `builds/` | The reference's program, and those of students who are still to be timed. |
//!
//! All the rest is made from the records, by [`crate::output`].

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use minitorch_coursework::workspace::disk;
use minitorch_grader::timer::WORKER;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::adjustments::{self, Adjustments};
use super::{Card, Circumstances, Record, Register, outputs};

const FORMAT: u32 = 2;
const REGISTER: &str = "records/class.json";
const LOCK: &str = "records/lock";

const PARTIAL: &str = "most of the class has no work here, so this may be only a part of the download. \
    Grade the rest into the same `--out`, or give a `score` in adjustments.csv";

#[derive(Deserialize, Serialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

/// A folder of results, which no other run can use while this one has it open.
pub struct Folder {
    root: PathBuf,
    _lock: File,
}

impl Folder {
    /// Opens the results in `root`, or begins some there.
    pub fn create(root: &Path) -> Result<Self> {
        let taken = outputs::NAMES
            .iter()
            .chain(&["builds"])
            .find(|name| root.join(name).exists());
        if let Some(name) = taken.filter(|_| !root.join(LOCK).exists()) {
            bail!(
                "{} has a {name} that grading did not write, and would replace.\n\
                 Give `--out` a new folder.",
                root.display()
            );
        }
        let records = root.join("records");
        let lock = fs::create_dir_all(&records).and_then(|()| File::create(root.join(LOCK)));
        let lock = lock.with_context(|| format!("cannot write in {}", root.display()))?;
        // Any other error is from a network file system that has no locks.
        ensure!(
            !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)),
            "another run is using {}.\nWait for it to end, or give each run a folder of its own.",
            root.display()
        );
        Ok(Self {
            root: root.to_owned(),
            _lock: lock,
        })
    }

    /// Opens results that exist.
    pub fn open(root: &Path) -> Result<(Self, Register)> {
        let register = Self::register_in(root)?.with_context(|| {
            format!(
                "{} holds no results that can be read.\n\
                 Give a folder that `minitorch grade --out` wrote, or run that command again.",
                root.display()
            )
        })?;
        Ok((Self::create(root)?, register))
    }

    /// Returns where it is.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the register, if there is a sound one.
    pub fn register(&self) -> Result<Option<Register>> {
        Self::register_in(&self.root)
    }

    /// Returns the register of the results in `root`, without making or locking that folder.
    pub fn register_in(root: &Path) -> Result<Option<Register>> {
        read(&root.join(REGISTER))
    }

    /// Fails if the results here are a newer runner's, or of another assignment than `register`.
    pub fn require_same_assignment(&self, register: &Register) -> Result<()> {
        // A new title alone is a correction, and so are new tests under the old title.
        let is_other =
            |it: &Register| it.plan != register.plan && it.rubric.title != register.rubric.title;
        if let Some(other) = self.register()?.filter(is_other)
            && self.root.join("records/students").exists()
        {
            bail!(
                "{} holds the results of {:?}, and this is {:?}.\n\
                 Give the same `--assignment` as then, or give `--out` a new folder.",
                self.root.display(),
                other.rubric.title,
                register.rubric.title
            );
        }
        Ok(())
    }

    pub fn set_register(&self, register: &Register) -> Result<()> {
        write_json(&self.root.join(REGISTER), register)
    }

    /// Returns a student's record, if there is a sound one that was made under `plan`.
    pub fn record(&self, key: &str, plan: &str) -> Result<Option<Record>> {
        Ok(read::<Record>(&self.record_path(key))?.filter(|record| record.plan == plan))
    }

    /// Replaces a student's record.
    pub fn set_record(&self, key: &str, record: &Record) -> Result<()> {
        write_json(&self.record_path(key), record)
    }

    /// Reads the instructor's decisions on this class.
    pub fn adjustments(&self) -> Result<Adjustments> {
        Adjustments::read(&self.root.join(adjustments::FILE))
    }

    /// Scores the members that this folder is for.
    pub fn cards<'a>(
        &self,
        register: &'a Register,
        adjustments: &Adjustments,
    ) -> Result<Vec<Card<'a>>> {
        let rulings = adjustments.rulings(register)?;
        let absent = register
            .members
            .iter()
            .filter(|member| !member.submitted)
            .count();
        let is_partial = 2 * absent > register.members.len();
        let history = self.history()?;
        let mut cards = Vec::new();
        for member in register.own_members() {
            let record = self.record(&member.key, &register.plan)?;
            let record = record.filter(|_| !register.pending.contains(&member.key));
            let circumstances = Circumstances {
                doubt: (is_partial && !member.submitted).then_some(PARTIAL),
                ..Circumstances::of(member, &rulings, &history)
            };
            cards.push(Card::adjusted(
                &register.rubric,
                member,
                record,
                circumstances,
            ));
        }
        Ok(crate::likeness::annotate(register, cards))
    }

    /// Returns where the reference is built to.
    pub fn reference_build(&self) -> PathBuf {
        self.root.join("builds/reference")
    }

    /// Returns where a student's work is built to.
    pub fn build(&self, key: &str) -> PathBuf {
        self.root.join("builds/students").join(key)
    }

    /// Deletes a student's build.
    pub fn remove_build(&self, key: &str) -> Result<()> {
        unless_absent(fs::remove_dir_all(self.build(key)), &self.build(key))
    }

    /// Whether it has the programs that timing a student takes.
    pub fn can_time(&self, key: &str) -> bool {
        [self.reference_build(), self.build(key)]
            .iter()
            .all(|it| it.join(WORKER).is_file())
    }

    fn record_path(&self, key: &str) -> PathBuf {
        self.root.join(format!("records/students/{key}.json"))
    }
}

pub(crate) fn unless_absent(removal: io::Result<()>, path: &Path) -> Result<()> {
    match removal {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot delete {}", path.display())),
    }
}

/// Returns `None` for a file that is absent or damaged: grading makes it again.
fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    if let Ok(Versioned {
        format,
        contents: (),
    }) = serde_json::from_slice(&bytes)
    {
        ensure!(
            format <= FORMAT,
            "{} was written by a newer runner (format {format}; this one reads up to {FORMAT}).\n\
             Install the newest runner, or grade into a new folder.",
            path.display()
        );
    }
    Ok(serde_json::from_slice(&bytes).ok())
}

fn write_json(path: &Path, contents: &impl Serialize) -> Result<()> {
    disk::write(
        path,
        serde_json::to_string_pretty(&Versioned {
            format: FORMAT,
            contents,
        })? + "\n",
    )
}
