//! Running a scratch program against a learner's library.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::course::Course;
use crate::verdict::{Monitor, cargo};
use crate::workspace::{Workspace, disk};

/// The workspace's folder of scratch programs. Cargo does not build it, so they break no test.
const FOLDER: &str = "play";
const LISTINGS: &str = "book/listings/";
const CRATES: [&str; 2] = ["minitorch", "minitorch_kernels"];
const FIRST_PROGRAM: &str = "\
// Try your own library here, and run it with `minitorch play`.
use minitorch::prelude::*;

fn main() -> Result<()> {
    println!(\"Your library can name a device: {}\", Device::Cpu);
    Ok(())
}
";

/// A file to run.
pub struct Program {
    pub path: PathBuf,
    /// Whether it has only now been written.
    pub is_new: bool,
}

/// Finds the file, or the book's listing, called `name`. A listing is copied into the workspace,
/// where the learner can change it, unless a copy is there already.
pub fn find(workspace: Workspace, name: Option<&str>) -> Result<Program> {
    let (name, text) = match name {
        Some(path) if Path::new(path).is_file() => {
            return Ok(Program {
                path: path.into(),
                is_new: false,
            });
        }
        Some(name) => listing(workspace.course, name)?,
        None => ("main.rs".to_owned(), FIRST_PROGRAM.to_owned()),
    };
    let path = workspace.root.join(FOLDER).join(&name);
    // A listing that launches a kernel includes it from a file of the same stem.
    let kernel = format!("{LISTINGS}{}.cu", name.trim_end_matches(".rs"));
    if let Ok(text) = workspace.course.sources.text(&kernel)
        && !path.with_extension("cu").exists()
    {
        disk::write(&path.with_extension("cu"), text)?;
    }
    let is_new = !path.exists();
    if is_new {
        disk::write(&path, text)?;
    }
    Ok(Program { path, is_new })
}

/// The name and the text of a listing, given as `05-dispatcher/ways`, `5/ways` or `dispatcher/ways`.
fn listing(course: &Course, name: &str) -> Result<(String, String)> {
    let (chapter, stem) = name.split_once('/').unwrap_or((name, ""));
    let folder = course
        .chapter(chapter)
        .map_or(chapter.to_owned(), |it| it.folder());
    let wanted = format!("{folder}/{}", stem.trim_end_matches(".rs"));

    let mut known = Vec::new();
    for (path, text) in course.sources.texts() {
        let Some((found, ending)) = path
            .strip_prefix(LISTINGS)
            .and_then(|it| it.rsplit_once('.'))
        else {
            continue;
        };
        if found == wanted && ending == "example" {
            let example = text
                .trim()
                .trim_end_matches("/main.rs")
                .trim_end_matches(".rs");
            let example = example.rsplit('/').next().unwrap_or_default();
            bail!("{found} is an example in your workspace.\nRun `cargo run --example {example}`.");
        }
        if ending != "rs" {
            continue;
        }
        if found == wanted {
            let lines = text.lines().filter(|line| !line.contains("// ANCHOR"));
            let text = lines.flat_map(|line| [line, "\n"]).collect();
            return Ok((format!("{found}.rs"), text));
        }
        known.push(found);
    }
    if known.iter().any(|it| it.starts_with(&folder)) {
        known.retain(|it| it.starts_with(&folder));
    }
    bail!(
        "there is no file or listing `{name}`. Give a file of Rust, or one of these:\n  {}",
        known.join("\n  ")
    )
}

/// What compiling a program came to.
pub enum Compiled {
    Program(PathBuf),
    /// The library's errors. The program's own have been printed by the compiler.
    Errors(Vec<String>),
}

/// Builds the learner's library as a check does, and compiles `source` against it.
pub fn compile(workspace: Workspace, source: &Path, monitor: &Monitor) -> Result<Compiled> {
    let chapter = workspace.unlocked()?;
    let build = cargo::build(workspace.root, &[chapter], chapter.python, monitor)?;
    // The program needs only the library, so a test that does not compile is no obstacle.
    let has_library = build.libraries.contains_key("minitorch");
    if !build.errors.is_empty() && !has_library {
        return Ok(Compiled::Errors(build.errors));
    }
    monitor.clear();

    let folder = workspace.root.join("target").join(FOLDER);
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let program = folder
        .join("play")
        .with_extension(std::env::consts::EXE_EXTENSION);
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-name=play", "-g", "-o"]);
    rustc.arg(&program).arg(with_main(source, &folder)?);
    rustc
        .arg("-L")
        .arg(workspace.root.join("target/debug/deps"));
    for name in CRATES {
        if let Some(library) = build.libraries.get(name) {
            rustc.arg(format!("--extern={name}={}", library.display()));
        }
    }
    let status = rustc
        .status()
        .context("cannot run rustc. Run `minitorch doctor`")?;
    Ok(if status.success() {
        Compiled::Program(program)
    } else {
        Compiled::Errors(Vec::new())
    })
}

/// `source` itself or, for statements pasted from a page, a copy with a `main` around them.
fn with_main(source: &Path, folder: &Path) -> Result<PathBuf> {
    let text = disk::read(source)?.with_context(|| format!("{} is gone", source.display()))?;
    if text.contains("fn main") {
        return Ok(source.to_owned());
    }
    let statements = text.trim_start_matches('\u{feff}');
    // The opening shares the first line, so that an error's line number is the file's own.
    let whole = format!(
        "#[allow(unused_imports)] use minitorch::prelude::*; \
         fn main() -> Result<()> {{ {statements}\nOk(())\n}}\n"
    );
    let copy = folder.join(source.file_name().unwrap_or_default());
    disk::write(&copy, whole)?;
    Ok(copy)
}
