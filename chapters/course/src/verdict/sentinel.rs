//! Telling a test that passed from code that prints "ok" and ends the process.
//!
//! A submission's test target gets one more test, which runs after the real one and prints a secret.

use std::hash::{BuildHasher, RandomState};

use minitorch_process::Line;
use serde::{Deserialize, Serialize};

/// Tests run in the order of their names.
pub const TEST: &str = "zzzz_sentinel";

#[derive(Default, Deserialize, Serialize)]
pub struct Sentinel(String);

impl Sentinel {
    pub fn new() -> Self {
        Self(format!("{:016x}", RandomState::new().hash_one(())))
    }

    /// What to add to the end of a test target.
    pub fn source(&self) -> String {
        format!(
            "\n#[test]\nfn {TEST}() {{\n    println!(\"{}\");\n}}\n",
            self.0
        )
    }

    /// Adds the sentinel to a test's command line.
    pub(super) fn watch(&self, arguments: &mut Vec<&str>) -> Watch<'_> {
        arguments.push(TEST);
        Watch {
            secret: &self.0,
            saw_secret: false,
            saw_failure: false,
            saw_both_counted: false,
        }
    }
}

pub(super) struct Watch<'a> {
    secret: &'a str,
    saw_secret: bool,
    saw_failure: bool,
    saw_both_counted: bool,
}

impl Watch<'_> {
    /// Returns whether the line is only there because of the sentinel.
    pub fn takes(&mut self, line: &Line) -> bool {
        let Line::Stdout(line) = line else {
            return false;
        };
        let (is_secret, is_count) = (line.contains(self.secret), line == "running 2 tests");
        self.saw_secret |= is_secret;
        self.saw_both_counted |= is_count;
        self.saw_failure |= line.starts_with("test result: FAILED");
        is_secret || is_count
    }

    pub fn saw_a_pass(&self) -> bool {
        self.saw_secret && self.saw_both_counted && !self.saw_failure
    }
}
