//! The keys of an assignment file.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::DateTime;
use minitorch_coursework::course::Depth;
use serde::Deserialize;
use toml_edit::{Datetime, DocumentMut, Item};

use crate::class::{Deadline, Show};

pub const FORMAT: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "format")]
    _format: i64,
    pub title: String,
    /// Which of a chapter's exercises `chapters` assigns.
    #[serde(default)]
    pub depth: Depth,
    pub due: Option<Datetime>,
    pub late: Option<Late>,
    #[serde(default)]
    pub chapters: BTreeMap<String, f64>,
    #[serde(default)]
    pub exercises: BTreeMap<String, f64>,
    #[serde(default)]
    pub hunts: BTreeMap<String, f64>,
    #[serde(default)]
    pub problems: BTreeMap<String, f64>,
    #[serde(default)]
    pub speed: Speed,
    pub private_tests: Option<PrivateTests>,
    #[serde(default)]
    pub by_hand: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Late {
    pub percent_per_day: f64,
    pub grace_minutes: u32,
    pub max_days: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speed {
    pub full_marks_within: Option<f64>,
    pub no_marks_beyond: Option<f64>,
    /// Other thresholds, for a problem or a chapter's problems.
    #[serde(default, rename = "for")]
    pub exceptions: BTreeMap<String, Exception>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exception {
    pub full_marks_within: Option<f64>,
    pub no_marks_beyond: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrivateTests {
    pub folder: String,
    pub points: f64,
    #[serde(default)]
    pub show: Show,
}

impl File {
    pub fn deadline(&self) -> Result<Option<Deadline>> {
        const EXAMPLE: &str = "due = 2027-02-01T23:59:00-05:00";
        let Some(mut due) = self.due else {
            ensure!(
                self.late.is_none(),
                "[late] needs a due date. Below the title, write `{EXAMPLE}`."
            );
            return Ok(None);
        };
        // A deadline of 23:59 lasts for the whole of that minute.
        if let Some(time) = &mut due.time {
            time.second.get_or_insert(59);
        }
        let due = DateTime::parse_from_rfc3339(&due.to_string())
            .ok()
            .with_context(|| {
                format!("`due` needs a date, a time and the offset from UTC, like `{EXAMPLE}`.")
            })?;
        let Late {
            percent_per_day,
            grace_minutes,
            max_days,
        } = self.late.unwrap_or_default();
        ensure!(
            (0.0..=100.0).contains(&percent_per_day),
            "late.percent_per_day is {percent_per_day}. Give a number from 0 to 100."
        );
        Ok(Some(Deadline {
            due: due.timestamp(),
            offset: due.offset().local_minus_utc(),
            grace: 60 * i64::from(grace_minutes),
            percent_per_day,
            max_days,
        }))
    }
}

pub fn parse(text: &str) -> Result<File> {
    let document: DocumentMut = text.parse().map_err(|error| {
        anyhow!(
            "{error}Write text, and any name with a slash, in straight quotes, and numbers like 7.5:\n\
             \"cpu-gemm/naive\" = 7.5"
        )
    })?;
    // A newer format may have keys that this one would complain of first.
    let format = document.get("format").and_then(Item::as_integer);
    match format.with_context(|| format!("its first line must be `format = {FORMAT}`."))? {
        FORMAT => {}
        other => bail!(
            "it has `format = {other}`, and this runner reads `format = {FORMAT}`.\n\
             Install the newest runner, or write the file again with `minitorch class new`."
        ),
    }
    toml_edit::de::from_str(text).map_err(|error| {
        anyhow!(
            "{}",
            error
                .to_string()
                .replace("expected f64", "expected a number")
                .trim_end()
        )
    })
}
