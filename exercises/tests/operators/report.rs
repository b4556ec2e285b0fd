//! Collecting every failure, so that one run shows them all, grouped by operator.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use minitorch::Device;

use crate::differences;
use crate::harness::compare::{Aspect, Mismatch, Verdict};
use crate::harness::recording::{self, Recording, Sample};

/// How many failures of one operator are shown, unless the run is narrowed.
const SHOWN: usize = 3;

#[derive(Default)]
pub struct Report {
    failures: BTreeMap<String, Vec<String>>,
    /// The reasons of the deliberate differences that were met.
    pub excused: BTreeSet<&'static str>,
}

impl Report {
    pub fn add(&mut self, operator: &str, failure: String) {
        self.failures
            .entry(operator.to_owned())
            .or_default()
            .push(failure);
    }

    /// Adds the failure of `check`, unless it is a deliberate difference.
    pub fn check(
        &mut self,
        recording: &Recording,
        sample: &Sample,
        device: Device,
        check: impl FnOnce() -> Verdict,
    ) {
        let Err(mismatch) = catching_panics(check) else {
            return;
        };
        match differences::explain(recording, sample, device, &mismatch) {
            Some(difference) => self.excused.extend([difference.reason]),
            None => self.add(
                recording.name(),
                format!("{}\n      {mismatch}", sample.call),
            ),
        }
    }

    /// Fails the test if anything was added.
    #[track_caller]
    pub fn finish(&self, conclusion: &str) {
        let shown = if recording::filter().is_some() {
            usize::MAX
        } else {
            SHOWN
        };
        let mut text = String::new();
        for (operator, failures) in &self.failures {
            writeln!(text, "{operator}: {} failed", failures.len()).unwrap();
            for failure in failures.iter().take(shown) {
                writeln!(text, "    {failure}").unwrap();
            }
        }
        assert!(
            text.is_empty(),
            "{text}{conclusion}\nTo see all the failures of some, set MINITORCH_OPERATORS=NAME,NAME."
        );
    }
}

/// Runs `check`, and makes a panic one failure among the others.
pub fn catching_panics(check: impl FnOnce() -> Verdict) -> Verdict {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|payload| {
        let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
        let details = literal
            .or(payload.downcast_ref::<String>().cloned())
            .unwrap_or_default();
        Err(Mismatch {
            aspect: Aspect::Panic,
            details,
        })
    })
}
