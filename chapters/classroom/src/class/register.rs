//! Who is in a class and what they were set, and how a later run adds to that.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Member, Rubric, history};
use crate::intake::is_set_aside;
use crate::student::Student;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Register {
    /// The points.
    pub rubric: Rubric,
    /// A digest of the course, the exercises, the problems and the private tests.
    pub plan: String,
    /// The whole class, even in a shard.
    pub members: Vec<Member>,
    /// What was found among the submissions and left out.
    pub notes: Vec<String>,
    /// The share of the members that this folder is for, if not all.
    pub shard: Option<Shard>,
    /// Whether the report is to hold no names.
    pub anonymous: bool,
    /// The assigned files, by path.
    #[serde(default)]
    pub given: BTreeMap<String, Given>,
    /// The last roster that was given, which serves for a run that has none.
    #[serde(default)]
    pub roster: Option<Vec<Student>>,
    /// The keys of those whose work the last run did not reach. Their records may be of older work.
    #[serde(default)]
    pub pending: BTreeSet<String>,
}

/// An assigned file, as the course has it.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Given {
    /// As it was handed out.
    pub starter: String,
    /// With the assigned exercises solved.
    pub reference: String,
}

/// Every `count`th student or group, beginning with the one at `number`, from 1.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Shard {
    pub(crate) number: usize,
    pub(crate) count: usize,
}

impl Register {
    /// Returns the members that this folder is for. Those who share their work are together.
    pub fn teams(&self) -> Vec<Vec<&Member>> {
        let mut teams: Vec<Vec<&Member>> = Vec::new();
        for member in &self.members {
            match teams
                .iter_mut()
                .find(|team| team[0].shares_work_with(member))
            {
                Some(team) => team.push(member),
                None => teams.push(vec![member]),
            }
        }
        let Shard { number, count } = self.shard.unwrap_or(Shard {
            number: 1,
            count: 1,
        });
        teams.into_iter().skip(number - 1).step_by(count).collect()
    }

    /// Returns the members that this folder is for, by key.
    pub fn own_members(&self) -> Vec<&Member> {
        let mut members = self.teams().concat();
        members.sort_by_key(|member| &member.key);
        members
    }

    /// Adds to this run's members those of `earlier` whose work this run does not have, so that a
    /// late arrival can be graded alone. `ruled` are the instructor's rows of student and upload.
    /// `source` gives the digest of the work that a member has in this run.
    ///
    /// Returns, for each key whose entry is this run's, the key that it came with.
    pub fn absorb(
        &mut self,
        earlier: &[Member],
        ruled: &[(String, String)],
        history: &[history::Entry],
        source: impl Fn(&Member) -> Option<String>,
    ) -> BTreeMap<String, String> {
        let mut present: BTreeSet<_> = self.members.iter().map(|it| it.upload.clone()).collect();
        present.remove("");
        // An upload that is here and is no longer theirs was matched wrongly before.
        let stands = |old: &Member| {
            old.submitted && !present.contains(&old.upload) && !is_set_aside(&old.upload, ruled)
        };

        let mut taken: BTreeSet<_> = earlier.iter().map(|it| it.key.clone()).collect();
        let (mut unclaimed, mut fresh) = (Vec::from_iter(earlier), BTreeMap::new());
        for member in &mut self.members {
            let key = member.key.clone();
            let found = unclaimed.iter().position(|old| old.is_same_student(member));
            let Some(old) = found.map(|at| unclaimed.remove(at)) else {
                while !taken.insert(member.key.clone()) {
                    member.key += "-2";
                }
                fresh.insert(member.key.clone(), key);
                continue;
            };
            let is_ruled = ruled.iter().any(|(_, upload)| *upload == member.upload);
            let was_replaced = || {
                let replaced = history::replaced_sources(history, &old.key);
                old.download != member.download
                    && !replaced.is_empty()
                    && source(member).is_some_and(|it| replaced.contains(&it.as_str()))
            };
            let is_older = member.submitted
                && (stands(old) || old.upload == member.upload)
                && !is_ruled
                && ((1..old.attempt).contains(&member.attempt) || was_replaced());
            if is_older {
                let (upload, name) = (&member.upload, &member.student.name);
                self.notes.push(format!(
                    "passed over {upload}: later work of {name} was graded before"
                ));
            }
            if is_older || (stands(old) && !member.submitted) {
                *member = Member {
                    student: member.student.clone(),
                    ..old.clone()
                };
            } else {
                member.key.clone_from(&old.key);
                fresh.insert(old.key.clone(), key);
            }
        }
        self.members
            .extend(unclaimed.into_iter().filter(|old| stands(old)).cloned());
        self.members.sort_by(|one, other| one.key.cmp(&other.key));
        fresh
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .map(|(number, count)| (number.parse(), count.parse()));
        match numbers {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("write it like 2/8, for the second of eight. The first is 1/8"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
