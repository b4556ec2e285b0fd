//! `minitorch dev`: for the course's authors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use minitorch_coursework::authoring::{self, check, latency, mutants, new_exercise};
use minitorch_coursework::course::Course;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prove that each exercise passes with its solution, and fails unsolved or wrong
    Check(CheckArgs),
    /// Time each exercise from a save to its verdict
    Latency(Scope),
    /// Count the small changes to the Rust solutions that the tests catch (needs cargo-mutants)
    Mutants(Scope),
    /// Turn some lines of a checkout into an exercise
    NewExercise(NewExerciseArgs),
}

#[derive(clap::Args)]
pub struct Scope {
    /// Only these chapters, with the earlier ones filled in
    #[arg(value_name = "CHAPTER")]
    chapters: Vec<String>,
    /// Work in this folder and keep it, so that the next run builds less
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    scope: Scope,
    /// Only run the tests of the chapters named: not earlier ones, nor the search for warnings
    #[arg(long)]
    quick: bool,
    /// Only read the sources; build nothing
    #[arg(long)]
    no_build: bool,
    /// Only try the bug hunts, which are otherwise tried when no chapter is named
    #[arg(long)]
    hunts: bool,
    /// Count a skipped test as a problem, unless the simulator runs and the test needs a GPU
    #[arg(long)]
    deny_skips: bool,
}

#[derive(clap::Args)]
pub struct NewExerciseArgs {
    /// Its chapter and its name, such as strides/diagonal
    #[arg(value_name = "CHAPTER/NAME")]
    id: String,
    /// The file that holds the answer, relative to the checkout
    #[arg(long)]
    file: String,
    /// The lines of the answer, such as 12-18
    #[arg(long, value_name = "FIRST-LAST")]
    lines: String,
    /// Hand out flawed code to mend, in place of a stub
    #[arg(long)]
    fix: bool,
    /// Let learners go on without it
    #[arg(long)]
    optional: bool,
    /// The names that a Rust stub must mention, so that none is reported as unused
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        conflicts_with = "fix"
    )]
    uses: Vec<String>,
}

/// Returns `false` if the course was found unsound.
pub fn run(course: &Course, checkout: Option<&Path>, command: &Command) -> Result<bool> {
    match *command {
        Command::Check(CheckArgs {
            ref scope,
            quick,
            no_build,
            hunts,
            deny_skips,
        }) => check::run(
            course,
            &check::Options {
                scope: scope.get(),
                quick,
                no_build,
                only_hunts: hunts,
                deny_skips,
            },
        ),
        Command::Latency(ref scope) => latency::run(course, &scope.get()),
        Command::Mutants(ref scope) => mutants::run(course, &scope.get()),
        Command::NewExercise(NewExerciseArgs {
            ref id,
            ref file,
            ref lines,
            fix,
            optional,
            ref uses,
        }) => {
            let request = new_exercise::Request {
                id,
                file,
                lines,
                fix,
                optional,
                uses,
            };
            new_exercise::run(course, checkout, &request).map(|()| true)
        }
    }
}

impl Scope {
    fn get(&self) -> authoring::Scope<'_> {
        authoring::Scope {
            chapters: &self.chapters,
            keep: self.keep.as_deref(),
        }
    }
}
