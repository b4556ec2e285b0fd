//! What `dev check` has found so far, each thing said once.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::verdict::Monitor;

pub struct Findings<'a> {
    pub monitor: &'a Monitor,
    problems: Mutex<BTreeSet<String>>,
    notes: Mutex<BTreeSet<String>>,
}

impl<'a> Findings<'a> {
    pub fn new(monitor: &'a Monitor) -> Self {
        Self {
            monitor,
            problems: Mutex::default(),
            notes: Mutex::default(),
        }
    }

    /// Reports `problem` with the circumstances, `when`, in which it was first met.
    pub fn problem(&self, when: &str, problem: &str) {
        if is_new(&self.problems, problem) {
            self.monitor.println(format!(
                "problem: {when}, {}",
                problem.replace('\n', "\n    ")
            ));
        }
    }

    pub fn compiler_says(&self, when: &str, diagnostic: &str) {
        let plain = console::strip_ansi_codes(diagnostic);
        self.problem(when, &format!("the compiler says:\n{}", plain.trim_end()));
    }

    pub fn note(&self, note: &str) {
        if is_new(&self.notes, note) {
            self.monitor.println(format!("  {note}"));
        }
    }

    pub fn count(&self) -> usize {
        self.problems.lock().expect("no reporter panics").len()
    }
}

fn is_new(said: &Mutex<BTreeSet<String>>, text: &str) -> bool {
    said.lock()
        .expect("no reporter panics")
        .insert(text.to_owned())
}
