//! Making sense of what one test printed.

use std::collections::VecDeque;
use std::process::ExitStatus;

use minitorch_process::Line;

/// How much is kept of the learner's own printing, of a panic's message, and of any line.
const MAX_PRINTED_LINES: usize = 12;
const MAX_MESSAGE_LINES: usize = 60;
const MAX_LINE_CHARS: usize = 500;

#[derive(Clone, Default)]
pub struct Panic {
    /// `file:line:column`.
    pub place: String,
    pub message: Vec<String>,
}

#[derive(Default)]
pub struct Transcript {
    /// Whether the harness got as far as saying that all is well.
    pub succeeded: bool,
    pub skipped: Option<String>,
    pub backend: Option<String>,
    /// The first unsolved exercise that the test ran into.
    pub unsolved: Option<String>,
    /// The last panic: a test may catch earlier ones on purpose.
    pub panic: Option<Panic>,
    /// The last lines that the test or the learner's code printed.
    pub printed: VecDeque<String>,
    overflowed_stack: bool,
    /// The panic before the last, which is the real one if the last only passes it on.
    earlier_panic: Option<Panic>,
    in_panic: bool,
}

impl Transcript {
    pub fn note(&mut self, test: &str, line: Line) {
        match line {
            Line::Stdout(line) => self.note_stdout(test, &line),
            Line::Stderr(line) => self.note_stderr(&line),
        }
    }

    fn note_stdout(&mut self, test: &str, line: &str) {
        // The test's first line of output follows the harness's `test NAME ... `.
        let announcement = line
            .strip_prefix("test ")
            .and_then(|rest| rest.strip_prefix(test));
        let line = announcement
            .and_then(|it| it.split_once(" ... "))
            .map_or(line, |(_, it)| it);
        if let Some(result) = line.strip_prefix("test result: ") {
            self.succeeded = result.starts_with("ok.");
        } else if announcement.is_some() && line.starts_with("ignored") {
            self.skipped = Some(line.to_owned());
        } else if !["running 1 test", "ok", "FAILED", "failures:", test].contains(&line.trim()) {
            self.note_printed(line);
        }
    }

    fn note_stderr(&mut self, line: &str) {
        if let Some((_, reason)) = line
            .strip_prefix("skipped: ")
            .and_then(|it| it.split_once(": "))
        {
            self.skipped = Some(clip(reason));
        } else if let Some(backend) = line.strip_prefix("backend: ") {
            self.backend = Some(clip(backend));
        } else if let Some((_, place)) = line
            .strip_prefix("thread '")
            .and_then(|it| it.split_once(" panicked at "))
        {
            let panic = Panic {
                place: place.trim_end_matches(':').to_owned(),
                message: Vec::new(),
            };
            self.earlier_panic = self.panic.replace(panic);
            self.in_panic = true;
        } else if line.ends_with("has overflowed its stack") {
            self.overflowed_stack = true;
        } else if line.starts_with("note: run with `RUST_BACKTRACE") || line == "stack backtrace:" {
            self.in_panic = false;
        } else if matches!(
            line,
            "a scoped thread panicked" | "panic in a destructor during cleanup"
        ) {
            self.panic = self.earlier_panic.take();
            self.in_panic = false;
        } else if let Some(panic) = self.panic.as_mut().filter(|_| self.in_panic) {
            self.unsolved = self.unsolved.take().or_else(|| unsolved_exercise(line));
            if panic.message.len() < MAX_MESSAGE_LINES {
                panic.message.push(clip(line));
            }
        } else if !is_backtrace(line) && !line.starts_with("fatal runtime error: stack overflow") {
            self.unsolved = self.unsolved.take().or_else(|| unsolved_exercise(line));
            self.note_printed(line);
        }
    }

    fn note_printed(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.printed.push_back(clip(line));
        }
        if self.printed.len() > MAX_PRINTED_LINES {
            self.printed.pop_front();
        }
    }

    /// What became of a test that ended like this, unless it failed in the ordinary way.
    pub fn crash(&self, status: ExitStatus) -> Option<String> {
        const TEST_FAILED: i32 = 101;
        if self.overflowed_stack {
            return Some("overflowed its stack. Does a function call itself without end?".into());
        }
        match status.code() {
            Some(TEST_FAILED) => None,
            Some(code) => Some(format!(
                "ended the process, with status {code}, before it finished."
            )),
            None => Some(format!(
                "crashed ({status}). Look at your `unsafe` code and each `drop`."
            )),
        }
    }
}

/// Finds the id in `exercise strides/row-major is not solved yet`.
fn unsolved_exercise(line: &str) -> Option<String> {
    let (_, id) = line
        .split_once(" is not solved yet")?
        .0
        .rsplit_once("exercise ")?;
    Some(id.to_owned())
}

/// Rust prints a backtrace unasked when a panic follows a panic.
fn is_backtrace(line: &str) -> bool {
    let frame = line.trim_start();
    let numbered = frame
        .split_once(": ")
        .is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    line.starts_with("  ") && (numbered || frame.starts_with("at "))
}

fn clip(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}
