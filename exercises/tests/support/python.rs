//! Running Python code, in a child process, against this workspace's `minitorch` package.

#![allow(dead_code, reason = "each test target uses its own part")]

#[path = "interpreter.rs"]
mod interpreter;

use std::env::{self, consts};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// An interpreter, and the extension module built for it.
pub struct Python {
    interpreter: PathBuf,
    extension: PathBuf,
}

/// Returns the Python to test with. If there is none, it reports the test as skipped, and the test
/// should return.
pub fn ready() -> Option<&'static Python> {
    start().map_err(exercises::skip).ok()
}

/// Like [`ready`], for a program that is no test: the error says what to install.
pub fn start() -> Result<&'static Python, String> {
    static INTERPRETER: OnceLock<Result<(String, PathBuf), String>> = OnceLock::new();
    static PYTHON: OnceLock<Result<Python, String>> = OnceLock::new();
    let (_version, interpreter) = INTERPRETER.get_or_init(interpreter::find).clone()?;
    let python = PYTHON.get_or_init(|| {
        Ok(Python {
            interpreter,
            extension: extension()?,
        })
    });
    Ok(python
        .as_ref()
        .unwrap_or_else(|errors| panic!("the bindings do not build:\n{errors}")))
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("`exercises` is in a workspace")
}

/// Returns the extension module. The runner has built it, but `cargo test` has not.
fn extension() -> Result<PathBuf, String> {
    if let Some(built) = env::var_os("MINITORCH_EXTENSION") {
        return Ok(built.into());
    }
    let program = env::current_exe().expect("this program has a path");
    let target = program
        .ancestors()
        .nth(3)
        .expect("it is in target/PROFILE/deps");
    let name = format!(
        "{}minitorch_python{}",
        consts::DLL_PREFIX,
        consts::DLL_SUFFIX
    );
    let extension = target.join("debug").join(name);
    let cargo = env::var_os("CARGO");
    if cargo.is_some() || !extension.exists() {
        let mut build = Command::new(cargo.unwrap_or("cargo".into()));
        build.args([
            "build",
            "--quiet",
            "--package=minitorch-python",
            "--features=bindings",
        ]);
        build
            .arg("--target-dir")
            .arg(target)
            .current_dir(root())
            .env("PYO3_NO_PYTHON", "1");
        let output = build
            .output()
            .map_err(|error| format!("cannot run cargo: {error}"))?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
    }
    Ok(extension)
}

impl Python {
    /// Returns a command to which to add a script, `-c CODE` or `-m MODULE`.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.interpreter);
        command.arg(root().join("minitorch/python/run.py"));
        command
            .env("MINITORCH_EXTENSION", &self.extension)
            .env("PYTHONUTF8", "1");
        command.env("PYTHONPATH", root().join("exercises/tests/support"));
        // Cached bytecode is trusted if the source has its old size and its old time to the second.
        command
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("RUST_BACKTRACE", "0");
        command
    }

    /// Runs `code`, which may be indented, and may call the functions of `checks.py`. Returns what
    /// it printed, or else why it failed.
    pub fn run(&self, code: &str) -> Result<String, String> {
        let output = self
            .command()
            .args(["-m", "checks", code])
            .output()
            .expect("Python starts");
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        if output.status.success() {
            return Ok(printed);
        }
        print!("{printed}");
        let errors = String::from_utf8_lossy(&output.stderr);
        let mut lines: Vec<_> = errors.lines().filter_map(reworded).collect();
        if output.status.code().is_none() {
            lines.push(format!("Python crashed, with {}.", output.status));
        }
        Err(lines.join("\n"))
    }

    /// Fails the test unless [`run`](Self::run) succeeds.
    #[track_caller]
    pub fn check(&self, code: &str) {
        if let Err(failure) = self.run(code) {
            panic!("{failure}");
        }
    }
}

/// Keeps a panic in the child from being taken for one of the test's own.
fn reworded(line: &str) -> Option<String> {
    match line
        .strip_prefix("thread '")
        .and_then(|rest| rest.split_once(" panicked at "))
    {
        Some((_, place)) => Some(format!("Rust panicked at {place}")),
        None if line.is_empty() || line.starts_with("note: run with") => None,
        None => Some(line.to_owned()),
    }
}
