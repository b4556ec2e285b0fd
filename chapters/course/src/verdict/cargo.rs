//! Building a workspace's tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use minitorch_process::{self as process, Ending, Limits, Line, memory};
use serde::Deserialize;

use super::{Monitor, freshness};
use crate::course::Chapter;

/// With these selected in one command, the extension module shares the library with the tests.
const WITH_BINDINGS: [&str; 4] = [
    "--package=minitorch",
    "--package=minitorch-exercises",
    "--package=minitorch-python",
    "--features=minitorch-python/bindings",
];

#[derive(Default)]
pub struct Build {
    /// Programs, by target name.
    pub tests: BTreeMap<String, PathBuf>,
    /// Compiled crates, by name.
    pub libraries: BTreeMap<String, PathBuf>,
    /// As the compiler renders them, in colour.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

/// The parts of cargo's JSON messages that matter here.
#[derive(Deserialize)]
struct Message {
    target: Target,
    executable: Option<PathBuf>,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: String,
}

/// Builds the tests of `chapters`.
///
/// Selecting the `bindings` changes the features of shared dependencies, which cargo then builds
/// again. Only a Python chapter needs them.
pub fn build(
    root: &Path,
    chapters: &[&Chapter],
    bindings: bool,
    monitor: &Monitor,
) -> Result<Build> {
    // `cargo test` builds no extension module.
    let verb: &[_] = if bindings {
        &["build"]
    } else {
        &["test", "--no-run"]
    };
    compile(root, verb, chapters, bindings, monitor)
}

/// Has the compiler look at the examples, the tests of `chapters` and the `other` test targets,
/// but make no program.
pub fn check(
    root: &Path,
    chapters: &[&Chapter],
    other: &[String],
    monitor: &Monitor,
) -> Result<Build> {
    let bindings = chapters.iter().any(|chapter| chapter.python);
    let mut verb = vec!["check", "--examples"];
    for target in other {
        verb.extend(["--test", target]);
    }
    compile(root, &verb, chapters, bindings, monitor)
}

fn compile(
    root: &Path,
    verb: &[&str],
    chapters: &[&Chapter],
    bindings: bool,
    monitor: &Monitor,
) -> Result<Build> {
    monitor.say("Building".to_owned());
    freshness::touch_changed_sources(root, &root.join("target"))?;

    let mut cargo = Command::new("cargo");
    cargo.current_dir(root).args(verb).arg("--color=never");
    if bindings {
        // One build serves every Python, so PyO3 need not look for one.
        cargo.args(WITH_BINDINGS).env("PYO3_NO_PYTHON", "1");
    }
    cargo.args(
        chapters
            .iter()
            .any(|chapter| chapter.python)
            .then_some("--lib"),
    );
    cargo.args(
        chapters
            .iter()
            .map(|chapter| format!("--test={}", chapter.test_target())),
    );
    run(&mut cargo, root, None, monitor)
}

/// Runs a cargo command that builds the workspace at `root`. Meeting a limit is a compile error.
pub fn run(
    cargo: &mut Command,
    root: &Path,
    limits: Option<Limits>,
    monitor: &Monitor,
) -> Result<Build> {
    cargo.arg("--message-format=json-diagnostic-rendered-ansi");
    // In a folder shared between workspaces, cargo takes one's binaries for the other's.
    cargo.env("CARGO_TARGET_DIR", root.join("target"));
    cargo.env("CARGO_BUILD_BUILD_DIR", "{workspace-root}/target");
    // Only cargo's own progress bar knows how many crates there are to build.
    cargo
        .env("CARGO_TERM_PROGRESS_WHEN", "always")
        .env("CARGO_TERM_PROGRESS_WIDTH", "120");

    let (mut build, mut log) = (Build::default(), Vec::new());
    let ending = process::run(
        cargo,
        limits,
        || monitor.is_cancelled(),
        |line| match line {
            Line::Stdout(line) => build.note(&line),
            Line::Stderr(line) => {
                let line = console::strip_ansi_codes(&line);
                match (parse_progress(&line), line.split_whitespace().next()) {
                    (Some((done, total, crates)), _) => {
                        monitor.progress("Building", done, total, crates)
                    }
                    (_, Some("Blocking" | "Downloading" | "Downloaded" | "Updating")) => {
                        monitor.say(line.trim().to_owned());
                    }
                    (_, Some("Compiling" | "Finished" | "Executable") | None) => {}
                    _ => log.push(line.trim_end().to_owned()),
                }
            }
        },
    )?;
    let excess = match ending {
        Ending::Exited(_) => None,
        Ending::OutOfTime => Some("time".to_owned()),
        Ending::OutOfMemory => limits.map(|it| format!("memory, {}", memory::Size(it.memory))),
        Ending::TooMuchOutput => Some("output".to_owned()),
    };
    build
        .errors
        .extend(excess.map(|it| format!("The compiler was stopped at its limit on {it}.\n")));
    if !matches!(ending, Ending::Exited(status) if status.success()) && build.errors.is_empty() {
        bail!(
            "cargo could not start the build:\n{}\n\
             If you edited a Cargo.toml, `git diff` shows how. Otherwise run `minitorch doctor`.",
            log.join("\n")
        );
    }
    build
        .warnings
        .extend(log.into_iter().filter(|line| line.starts_with("warning: ")));
    Ok(build)
}

impl Build {
    fn note(&mut self, json: &str) {
        let Ok(Message {
            target,
            executable,
            filenames,
            message,
        }) = serde_json::from_str(json)
        else {
            return;
        };
        for file in filenames {
            if file.extension().is_some_and(|it| it == "rlib") {
                self.libraries.insert(target.name.clone(), file);
            }
        }
        self.tests
            .extend(executable.map(|executable| (target.name, executable)));
        let Some(Diagnostic { level, rendered }) = message else {
            return;
        };
        let list = match level.as_str() {
            "warning" => &mut self.warnings,
            level if level.starts_with("error") => &mut self.errors,
            _ => return,
        };
        // One mistake inside a macro is reported once for each expansion.
        let repeats =
            |other: &String| place(&rendered).is_some() && place(other) == place(&rendered);
        if !list.contains(&rendered) && !list.iter().any(repeats) {
            list.push(rendered);
        }
    }
}

/// Returns the `file:line:column` that a diagnostic is about.
pub fn place(diagnostic: &str) -> Option<String> {
    let plain = console::strip_ansi_codes(diagnostic);
    plain
        .lines()
        .find_map(|line| Some(line.trim().strip_prefix("--> ")?.to_owned()))
}

/// Reads `Building [==>   ] 12/80: half, rayon`.
fn parse_progress(line: &str) -> Option<(usize, usize, &str)> {
    let (_, counts) = line.trim().strip_prefix("Building [")?.split_once("] ")?;
    let (counts, crates) = counts.split_once(": ").unwrap_or((counts, ""));
    let (done, total) = counts.split_once('/')?;
    Some((done.parse().ok()?, total.parse().ok()?, crates))
}
